package dev.sidekey.suite;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.client.Verification;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.metrics.Counter;
import org.apache.hadoop.hbase.metrics.MetricRegistries;

/** Collects what Sidekey did in all clusters of this JVM. */
final class IndexEvidence {
  private static final AtomicLong ATTACHED_TABLES = new AtomicLong();
  private static final AtomicLong VERIFIED_ENTRIES = new AtomicLong();
  private static final List<String> FAILURES = new CopyOnWriteArrayList<>();

  /** HBase drops the metric registry, and starts another, if a test closes a region twice. */
  private static final Set<Counter> ENTRY_COUNTERS = ConcurrentHashMap.newKeySet();

  private IndexEvidence() {}

  static void recordTable(TableDescriptor table) {
    collectEntryCounters();
    if (table.hasCoprocessor(Catalog.COPROCESSOR)) {
      ATTACHED_TABLES.incrementAndGet();
    } else {
      recordFailure("Table " + table.getTableName() + " was created without Sidekey");
    }
  }

  static void recordVerification(TableName table, Verification verification) {
    VERIFIED_ENTRIES.addAndGet(verification.entriesChecked());
    if (!verification.isConsistent()) {
      recordFailure("Table " + table + " has an inconsistent index: " + verification);
    }
  }

  static void recordFailure(String message) {
    FAILURES.add(message);
  }

  static long getAttachedTableCount() {
    return ATTACHED_TABLES.get();
  }

  static long getVerifiedEntryCount() {
    return VERIFIED_ENTRIES.get();
  }

  static long getWrittenEntryCount() {
    collectEntryCounters();
    return ENTRY_COUNTERS.stream().mapToLong(Counter::getCount).sum();
  }

  static List<String> getFailures() {
    return List.copyOf(FAILURES);
  }

  /** Finds the metric that Sidekey publishes on the RegionServers. */
  private static void collectEntryCounters() {
    MetricRegistries.global().getMetricRegistries().stream()
        .flatMap(registry -> registry.get("entriesWritten").stream())
        .forEach(metric -> ENTRY_COUNTERS.add((Counter) metric));
  }
}
