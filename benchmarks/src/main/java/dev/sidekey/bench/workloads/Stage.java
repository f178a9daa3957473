package dev.sidekey.bench.workloads;

import dev.sidekey.bench.orders.Orders;
import dev.sidekey.bench.systems.Contestants;
import dev.sidekey.bench.systems.HBaseTables;
import dev.sidekey.bench.systems.OrderStore;
import dev.sidekey.bench.systems.SidekeyStore;
import dev.sidekey.bench.timing.Race;
import dev.sidekey.bench.timing.Rates;
import dev.sidekey.bench.timing.Report;
import dev.sidekey.schema.Index;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** What every workload works with. */
public record Stage(Orders orders, Contestants contestants, Race race, Rates rates) {
  static final int WRITERS = 2;
  static final int BATCH_ROWS = 1000;
  static final int ALL_INDEXES = OrderStore.INDEXED.size();

  /** Writes the orders with these numbers. */
  @FunctionalInterface
  interface Batch {
    void write(IntStream numbers) throws Exception;
  }

  /** Something to time once. */
  @FunctionalInterface
  interface Task {
    void run() throws Exception;
  }

  Report report() {
    return race.report();
  }

  HBaseTables tables() {
    return contestants.tables();
  }

  /** Each step writes the next {@code size} numbers that {@code next} has, up to {@code end}. */
  static Rates.Step batches(AtomicInteger next, int end, int size, Batch batch) {
    return () -> {
      int from = next.getAndUpdate(taken -> (int) Math.min(end, (long) taken + size));
      int to = (int) Math.min(end, (long) from + size);
      if (to > from) {
        batch.write(IntStream.range(from, to));
      }
      return to - from;
    };
  }

  /** Writes the numbers below {@code count}, and returns how many a second. */
  double load(int count, Batch batch) throws Exception {
    return rates
        .during(Duration.ofDays(1), WRITERS, batches(new AtomicInteger(), count, BATCH_ROWS, batch))
        .perSecond();
  }

  void load(OrderStore store, Orders rows) throws Exception {
    load(rows.count(), inserting(store, rows));
  }

  /** A compacted table of Sidekey's with these rows. It reports their rate as {@code workload}. */
  TableName loadTable(String workload, int count, IntFunction<Put> rowOf, List<Index> indexes)
      throws Exception {
    TableDescriptor table = tables().newTable().build();
    tables().sidekey().createTable(table, tables().layout(), List.of(), indexes);
    double rate =
        load(
            count,
            numbers -> {
              try (Table writer =
                  tables().sidekey().table(table.getTableName(), tables().layout())) {
                writer.put(numbers.mapToObj(rowOf).toList());
              }
            });
    if (report().wants(workload)) {
      report().add(workload, SidekeyStore.SYSTEM, rate, "rows/s");
    }
    tables().compact(table.getTableName());
    return table.getTableName();
  }

  static Batch inserting(OrderStore store, Orders rows) {
    return numbers ->
        store.write(numbers.mapToObj(rows::get).toList(), OrderStore.Change.WHOLE_ROW);
  }

  /** Runs the task, and reports its seconds if the workload is wanted. */
  void time(String workload, String system, Task task) throws Exception {
    long start = System.nanoTime();
    task.run();
    if (report().wants(workload)) {
      report().add(workload, system, secondsSince(start), "s");
    }
  }

  /** Times Sidekey alone on the numbers below {@code questions}. */
  void solo(String workload, int questions, Race.Answer<Integer> truth, Race.Answer<Integer> answer)
      throws Exception {
    race.run(
        workload,
        Race.Quiz.ofNumbers(questions, truth),
        List.of(Race.Entrant.of(SidekeyStore.SYSTEM, answer)));
  }

  static double secondsSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e9;
  }

  static long drain(ResultScanner rows) throws IOException {
    try (rows) {
      long count = 0;
      while (rows.next() != null) {
        count++;
      }
      return count;
    }
  }
}
