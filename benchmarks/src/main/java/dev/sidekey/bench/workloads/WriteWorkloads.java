package dev.sidekey.bench.workloads;

import dev.sidekey.bench.orders.Orders;
import dev.sidekey.bench.systems.HBaseStore;
import dev.sidekey.bench.systems.OrderStore;
import dev.sidekey.bench.systems.SidekeyStore;
import dev.sidekey.bench.timing.Rates;
import dev.sidekey.schema.KeyLayout;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Times writes with no, one and four indexes. The tables take turns, first at batched inserts and
 * then at each other kind of write.
 */
public record WriteWorkloads(Stage stage) {
  private static final int INSERT_SECONDS_FACTOR = 2;
  private static final int INSERT_TURNS = 2;
  private static final String INSERT = "insert-";
  private static final String UNHASHED = "4-unhashed";

  /** The writes that follow the batched inserts. */
  private enum Kind {
    SINGLE_INSERT("single-insert-", 1, OrderStore.Change.WHOLE_ROW),
    UPDATE("update-", Stage.BATCH_ROWS, OrderStore.Change.CUSTOMER_CITY_AND_AMOUNT),
    SINGLE_UPDATE("single-update-", 1, OrderStore.Change.CUSTOMER_CITY_AND_AMOUNT),
    UNINDEXED_UPDATE("unindexed-update-", Stage.BATCH_ROWS, OrderStore.Change.STATUS);

    final String prefix;
    final int rows;
    final OrderStore.Change change;

    Kind(String prefix, int rows, OrderStore.Change change) {
      this.prefix = prefix;
      this.rows = rows;
      this.change = change;
    }
  }

  /** A store, what ends its workloads' names, and the number of the next order to insert. */
  private record Target(OrderStore store, String variant, AtomicInteger next) {
    Target(OrderStore store, String variant) {
      this(store, variant, new AtomicInteger());
    }
  }

  public void run() throws Exception {
    List<Target> targets = targets();
    insertBatches(targets);
    for (Kind kind : Kind.values()) {
      stage
          .rates()
          .run(
              targets.stream()
                  .filter(target -> stage.report().wants(kind.prefix + target.variant))
                  .map(target -> runner(target, kind))
                  .toList(),
              Stage.WRITERS,
              "rows/s");
    }
    for (Target target : targets) {
      target.store.close();
    }
  }

  private List<Target> targets() throws Exception {
    List<Target> targets = new ArrayList<>();
    if (isWanted("0") && stage.contestants().wants("hbase")) {
      targets.add(new Target(new HBaseStore(stage.tables()), "0"));
    }
    for (int indexes : List.of(1, Stage.ALL_INDEXES)) {
      String variant = Integer.toString(indexes);
      for (String system : isWanted(variant) ? stage.contestants().indexed() : List.<String>of()) {
        targets.add(new Target(stage.contestants().create(system, indexes), variant));
      }
    }
    if (isWanted(UNHASHED) && stage.contestants().wants(SidekeyStore.SYSTEM)) {
      KeyLayout unhashed = KeyLayout.plain().regions(stage.tables().regions());
      targets.add(
          new Target(
              new SidekeyStore(stage.tables(), SidekeyStore.SYSTEM, unhashed, Stage.ALL_INDEXES),
              UNHASHED));
    }
    return targets;
  }

  private boolean isWanted(String variant) {
    return stage.report().wants(INSERT + variant)
        || Stream.of(Kind.values()).anyMatch(kind -> stage.report().wants(kind.prefix + variant));
  }

  /** The first turn only warms the systems. */
  private void insertBatches(List<Target> targets) throws Exception {
    Map<Target, Rates.Progress> timed = new LinkedHashMap<>();
    for (int turn = 0; turn <= INSERT_TURNS; turn++) {
      for (Target target : targets) {
        Rates.Progress progress = insertTurn(target);
        if (turn > 0) {
          timed.merge(target, progress, Rates.Progress::plus);
        }
      }
    }
    timed.forEach((target, progress) -> {
      if (stage.report().wants(INSERT + target.variant)) {
        stage
            .report()
            .add(INSERT + target.variant, target.store.system(), progress.perSecond(), "rows/s");
      }
    });
  }

  /** Inserts for a fixed time, and then lets the store finish its background work, untimed. */
  private Rates.Progress insertTurn(Target target) throws Exception {
    Rates.Progress progress =
        stage
            .rates()
            .during(
                stage.race().measured().multipliedBy(INSERT_SECONDS_FACTOR),
                Stage.WRITERS,
                Stage.batches(
                    target.next,
                    Integer.MAX_VALUE,
                    Stage.BATCH_ROWS,
                    Stage.inserting(target.store, stage.orders())));
    target.store.flush();
    stage.tables().awaitQuiet();
    return progress;
  }

  private Rates.Runner runner(Target target, Kind kind) {
    Orders orders = stage.orders();
    int stored = target.next.get();
    AtomicLong updates = new AtomicLong();
    Rates.Step step =
        kind.change == OrderStore.Change.WHOLE_ROW
            ? Stage.batches(
                target.next, Integer.MAX_VALUE, kind.rows, Stage.inserting(target.store, orders))
            : () -> {
              long first = updates.getAndAdd(kind.rows);
              // Each pass over the stored orders gives them other values.
              target.store.write(
                  LongStream.range(first, first + kind.rows)
                      .mapToObj(update ->
                          orders.get(
                              (int) (update % stored),
                              (int) (update / stored) + 1 + kind.rows % 2 * 100))
                      .toList(),
                  kind.change);
              return kind.rows;
            };
    return new Rates.Runner(
        kind.prefix + target.variant, target.store.system(), step, target.store::settle);
  }
}
