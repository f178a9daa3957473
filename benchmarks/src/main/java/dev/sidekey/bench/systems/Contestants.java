package dev.sidekey.bench.systems;

import dev.sidekey.bench.servers.ElasticsearchProcess;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes each wanted system's stores, and starts Elasticsearch when it is first needed. */
public final class Contestants implements AutoCloseable {
  private final HBaseTables tables;
  private final Pattern wanted;
  private final Callable<ElasticsearchProcess> launcher;
  private @Nullable ElasticsearchProcess elasticsearch;

  public Contestants(HBaseTables tables, Pattern wanted, Callable<ElasticsearchProcess> launcher) {
    this.tables = tables;
    this.wanted = wanted;
    this.launcher = launcher;
  }

  public HBaseTables tables() {
    return tables;
  }

  public boolean wants(String system) {
    return wanted.matcher(system).matches();
  }

  /** The wanted systems that have indexes. */
  public List<String> indexed() {
    return Stream.concat(
            Stream.of(SidekeyStore.SYSTEM, ElasticsearchStore.SYSTEM),
            Stream.of(PhoenixStore.Kind.values()).map(PhoenixStore.Kind::system))
        .filter(this::wants)
        .toList();
  }

  /** An empty store with the first {@code indexes} of {@link OrderStore#INDEXED}. */
  public OrderStore create(String system, int indexes) throws Exception {
    for (PhoenixStore.Kind kind : PhoenixStore.Kind.values()) {
      if (kind.system().equals(system)) {
        return new PhoenixStore(tables, kind, indexes);
      }
    }
    if (!system.equals(ElasticsearchStore.SYSTEM)) {
      return new SidekeyStore(tables, system, tables.layout(), indexes);
    }
    if (elasticsearch == null) {
      elasticsearch = launcher.call();
    }
    return new ElasticsearchStore(tables, elasticsearch, indexes);
  }

  @Override
  public void close() {
    if (elasticsearch != null) {
      elasticsearch.close();
    }
  }
}
