package dev.sidekey.server.region;

import static java.util.Objects.requireNonNull;

import dev.sidekey.schema.RefusedException;
import dev.sidekey.shaded.guava.base.CaseFormat;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToLongBiFunction;
import org.apache.hadoop.hbase.metrics.Counter;
import org.apache.hadoop.hbase.metrics.Gauge;
import org.apache.hadoop.hbase.metrics.MetricRegistries;
import org.apache.hadoop.hbase.metrics.MetricRegistry;
import org.apache.hadoop.hbase.metrics.Timer;

/** What Sidekey publishes through HBase's registry, for all regions of a server together. */
public final class Metrics {
  private static final Set<IndexedRegion> OPEN = ConcurrentHashMap.newKeySet();

  private static final AtomicBoolean PINNED = new AtomicBoolean();

  public final Timer query;
  public final Counter slowQueries;
  public final Counter entriesRead;
  public final Counter rowsFetched;
  public final Counter rowsScanned;
  public final Counter rowsReturned;
  public final Counter scansAccelerated;
  public final Timer write;
  public final Counter entriesWritten;
  public final Counter rowsBuilt;
  private final Map<RefusedException.Reason, Counter> refusals =
      new EnumMap<>(RefusedException.Reason.class);

  Metrics(MetricRegistry registry) {
    if (PINNED.compareAndSet(false, true)) {
      // HBase would drop the registry with the last region, and JMX go on showing the dropped one.
      MetricRegistries.global().create(registry.getMetricRegistryInfo());
    }
    query = registry.timer("query");
    slowQueries = registry.counter("slowQueries");
    entriesRead = registry.counter("entriesRead");
    rowsFetched = registry.counter("rowsFetched");
    rowsScanned = registry.counter("rowsScanned");
    rowsReturned = registry.counter("rowsReturned");
    scansAccelerated = registry.counter("scansAccelerated");
    write = registry.timer("write");
    entriesWritten = registry.counter("entriesWritten");
    rowsBuilt = registry.counter("rowsBuilt");
    for (RefusedException.Reason reason : RefusedException.Reason.values()) {
      refusals.put(
          reason,
          registry.counter(
              "refused" + CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, reason.name())));
    }
    addGauge(registry, "indexRegions", (region, index) -> 1);
    addGauge(registry, "indexRegionsBuilding", (region, index) -> index.isBuilt() ? 0 : 1);
    addGauge(
        registry, "unindexedBytes", (region, index) -> index.isBuilt() ? 0 : region.dataBytes());
    addGauge(
        registry,
        "unsureRows",
        (region, index) ->
            index.hints().getMarks().getStoredCount()
                + index.hints().getRecheckLists().getStoredCount());
  }

  public void refused(RefusedException.Reason reason) {
    requireNonNull(refusals.get(reason)).increment();
  }

  static void opened(IndexedRegion region) {
    OPEN.add(region);
  }

  static void closed(IndexedRegion region) {
    OPEN.remove(region);
  }

  /** A sum over every index in every open region. It reads only memory. */
  private static void addGauge(
      MetricRegistry registry, String name, ToLongBiFunction<IndexedRegion, LiveIndex> share) {
    Gauge<Long> sum =
        () ->
            OPEN.stream()
                .mapToLong(region ->
                    region.knownIndexes().stream()
                        .mapToLong(index -> share.applyAsLong(region, index))
                        .sum())
                .sum();
    registry.register(name, sum);
  }
}
