package dev.sidekey.bench.workloads;

import dev.sidekey.bench.systems.ElasticsearchStore;
import dev.sidekey.bench.systems.HBaseStore;
import dev.sidekey.bench.systems.OrderStore;
import dev.sidekey.bench.systems.SidekeyStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.jspecify.annotations.Nullable;

/** Each wanted system with all the orders loaded, indexed and compacted. */
final class Lineup implements AutoCloseable {
  /** The wanted systems that have indexes. */
  final List<OrderStore> indexed = new ArrayList<>();

  /** A table with no coprocessor, if any system has one. */
  @Nullable HBaseStore plain;

  @Nullable SidekeyStore sidekey;
  @Nullable SidekeyStore loose;

  private final Stage stage;
  private final List<OrderStore> all = new ArrayList<>();

  Lineup(Stage stage) {
    this.stage = stage;
  }

  void load(boolean withLoose) throws Exception {
    for (String system : stage.contestants().indexed()) {
      indexed.add(loaded(system));
    }
    if (withLoose) {
      loose = (SidekeyStore) loaded(SidekeyStore.LOOSE);
    }
    if (plain == null
        && (stage.contestants().wants("get") || stage.contestants().wants("filter-scan"))) {
      plain = new HBaseStore(stage.tables());
      all.add(plain);
      stage.load(plain, stage.orders());
    }
    // Last, since Elasticsearch must rest for a while first.
    for (OrderStore store : all.reversed()) {
      store.compact();
    }
    if (stage.report().wants("size")) {
      for (OrderStore store : all) {
        if (store.indexBytes() > 0) {
          stage.report().add("size", store.system(), store.indexBytes() / 1e6, "MB");
        }
      }
      if (sidekey != null) {
        stage.report().add("size", "data", sidekey.dataBytes() / 1e6, "MB");
      }
    }
  }

  /** The stores that must take updates. */
  List<OrderStore> updated() {
    return all.stream().filter(store -> !store.equals(loose)).toList();
  }

  private OrderStore loaded(String system) throws Exception {
    // Elasticsearch has no way to index what HBase already holds.
    boolean isSidekey = system.equals(SidekeyStore.SYSTEM);
    boolean builds =
        isSidekey
            ? stage.report().wants("build")
            : !system.equals(ElasticsearchStore.SYSTEM) && !system.equals(SidekeyStore.LOOSE);
    OrderStore store = stage.contestants().create(system, builds ? 0 : Stage.ALL_INDEXES);
    all.add(store);
    stage.load(store, stage.orders());
    if (builds) {
      store.flush();
      stage.tables().awaitQuiet();
      if (store instanceof SidekeyStore table) {
        timeFullScan(table);
      }
      for (int index = 1; index < Stage.ALL_INDEXES; index++) {
        store.addIndex();
      }
      // The last, when the code that builds is warm.
      stage.time("build", system, store::addIndex);
    }
    store.flush();
    if (store instanceof ElasticsearchStore table) {
      plain = table;
    } else if (store instanceof SidekeyStore table && isSidekey) {
      sidekey = table;
    }
    return store;
  }

  private void timeFullScan(HBaseStore store) throws Exception {
    try (Table table = stage.tables().connection().getTable(store.name())) {
      Stage.drain(table.getScanner(new Scan()));
      stage.time("build", "full-scan", () -> Stage.drain(table.getScanner(new Scan())));
    }
  }

  @Override
  public void close() throws IOException {
    for (OrderStore store : all) {
      store.close();
    }
  }
}
