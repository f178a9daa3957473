package dev.sidekey.bench.workloads;

import static java.util.Objects.requireNonNull;

import dev.sidekey.bench.systems.OrderCells;
import dev.sidekey.bench.systems.OrderStore;
import dev.sidekey.bench.systems.SidekeyStore;
import dev.sidekey.client.Explanation;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Admin;

/** All orders in one region, which splits while one thread rewrites rows and another queries. */
public record SplitWorkload(Stage stage) {
  private record Lookups(int count, long rowsScanned, double slowestSeconds) {}

  public void run() throws Exception {
    if (!stage.report().wants("split") || !stage.contestants().wants(SidekeyStore.SYSTEM)) {
      return;
    }
    AtomicBoolean running = new AtomicBoolean(true);
    try (var store =
            new SidekeyStore(
                stage.tables(),
                SidekeyStore.SYSTEM,
                KeyLayout.hash().regions(1),
                Stage.ALL_INDEXES);
        ExecutorService threads = Executors.newCachedThreadPool();
        Admin admin = stage.tables().connection().getAdmin()) {
      stage.load(store, stage.orders());
      Future<Integer> writer = threads.submit(() -> rewrite(store, running));
      Future<Lookups> reader = threads.submit(() -> lookUp(store, running));
      try {
        admin
            .splitRegionAsync(
                admin.getRegions(store.name()).getFirst().getRegionName(), new byte[] {(byte) 0x80})
            .get();
        long opened = System.nanoTime();
        long scanned = find(store, orderInUpperHalf());
        add("split-first-answer", 1000 * Stage.secondsSince(opened), "ms");
        add("split-first-answer-scanned", (double) scanned, "rows");
        Thread.sleep(stage.race().measured().multipliedBy(2));
      } finally {
        running.set(false);
      }
      add("split-rewrites", writer.get(), "rows");
      add("split-queries", reader.get().count, "queries");
      add("split-scanned", (double) reader.get().rowsScanned, "rows");
      add("split-slowest-query", 1000 * reader.get().slowestSeconds, "ms");
    }
  }

  private void add(String workload, double value, String unit) {
    stage.report().add(workload, SidekeyStore.SYSTEM, value, unit);
  }

  private int orderInUpperHalf() {
    return IntStream.range(0, stage.orders().count())
        .filter(order -> KeyLayout.hash().storedKey(stage.orders().key(order))[0] < 0)
        .findFirst()
        .orElseThrow();
  }

  private int rewrite(SidekeyStore store, AtomicBoolean running) throws IOException {
    int written = 0;
    for (; running.get(); written++) {
      store.write(
          List.of(stage.orders().get(written % stage.orders().count(), 1)),
          OrderStore.Change.CUSTOMER_CITY_AND_AMOUNT);
    }
    return written;
  }

  private Lookups lookUp(SidekeyStore store, AtomicBoolean running) throws IOException {
    Lookups totals = new Lookups(0, 0, 0);
    while (running.get()) {
      long start = System.nanoTime();
      long scanned = find(store, totals.count % stage.orders().count());
      totals =
          new Lookups(
              totals.count + 1,
              totals.rowsScanned + scanned,
              Math.max(totals.slowestSeconds, Stage.secondsSince(start)));
    }
    return totals;
  }

  /** Finds an order by its reference, and returns how many rows that scanned. */
  private long find(SidekeyStore store, int order) throws IOException {
    Explanation.Cost cost =
        requireNonNull(
            store.query().where(OrderCells.REF.eq(stage.orders().ref(order))).analyze().cost());
    if (cost.rowsReturned() != 1) {
      throw new IllegalStateException(
          "Order " + order + " was found " + cost.rowsReturned() + " times");
    }
    return cost.rowsScanned();
  }
}
