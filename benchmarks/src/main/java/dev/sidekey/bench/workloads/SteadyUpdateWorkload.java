package dev.sidekey.bench.workloads;

import dev.sidekey.bench.orders.Orders;
import dev.sidekey.bench.systems.OrderStore;
import dev.sidekey.bench.systems.SidekeyStore;
import dev.sidekey.client.RegionStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.SplittableRandom;

/**
 * The largest that the indexes get under steady updates, left to themselves, beside their packed
 * size.
 */
record SteadyUpdateWorkload(Stage stage, SidekeyStore store) {
  static final String NAME = "size-under-updates";

  /** Each second, one order in so many changes three of its four indexed columns. */
  private static final int UPDATED_ONE_IN = 2000;

  private static final int SECONDS_FACTOR = 60;

  void run() throws Exception {
    if (!stage.report().wants(NAME)) {
      return;
    }
    store.compact();
    Orders orders = stage.orders();
    SplittableRandom random = new SplittableRandom(orders.seed());
    long packed = indexBytes();
    long largest = packed;
    long start = System.nanoTime();
    for (int second = 1;
        second <= stage.race().measured().multipliedBy(SECONDS_FACTOR).toSeconds();
        second++) {
      int edition = second + 1;
      store.write(
          random
              .ints(Math.ceilDiv(orders.count(), UPDATED_ONE_IN), 0, orders.count())
              .mapToObj(order -> orders.get(order, edition))
              .toList(),
          OrderStore.Change.CUSTOMER_CITY_AND_AMOUNT);
      largest = Math.max(largest, indexBytes());
      Thread.sleep(Duration.ofSeconds(second).minusNanos(System.nanoTime() - start));
    }
    stage.report().add(NAME, store.system(), (double) largest / packed, "times");
  }

  /** In files and in memory. */
  private long indexBytes() throws IOException {
    return stage.tables().sidekey().status(store.name()).stream()
        .mapToLong(RegionStatus::indexBytes)
        .sum();
  }
}
