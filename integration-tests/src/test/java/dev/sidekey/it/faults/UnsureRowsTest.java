package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Expectation.findsNothing;
import static dev.sidekey.it.faults.Fixtures.A;
import static dev.sidekey.it.faults.Fixtures.B;
import static dev.sidekey.it.faults.Fixtures.BY_AB;
import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.keys;
import static dev.sidekey.it.faults.Fixtures.put;

import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An unsure row is fetched even for a count, so ordinary work must not leave many. */
@ClusterTest
record UnsureRowsTest(Cluster cluster) {
  private static final int ROWS = 5000;
  private static final long HOUR = Duration.ofHours(1).toMillis();

  enum Workload {
    CLIENT_TIMESTAMPS,
    REPLAYED_WRITES,
    FAMILY_TTL,
    PUT_TTL,
    DELETE_THEN_INSERT
  }

  @ParameterizedTest
  @EnumSource
  void fewRowsStayUnsure(Workload workload) throws Exception {
    int familyTtl = workload == Workload.FAMILY_TTL ? 3600 : HConstants.FOREVER;
    Subject table =
        Subject.create(
            cluster,
            settings ->
                settings.modifyColumnFamily(Subject.family("d").setTimeToLive(familyTtl).build()),
            BY_AB);
    long peak = 0;
    for (Function<String, Mutation> pass : passes(workload)) {
      table.batch(keys(0, ROWS).stream().map(pass).toList());
      peak = Math.max(peak, unsureRows(table));
    }
    long atOnce = unsureRows(table);
    try {
      Await.until("at most 1% of the rows are unsure", () -> unsureRows(table) <= ROWS / 100);
    } finally {
      System.out.printf(
          "Unsure of %d rows, %s: at most %d, %d after the writes, %d when settled%n",
          ROWS, workload, peak, atOnce, unsureRows(table));
    }
    table.expectAlways(finds(A.eq(2L), keys(0, ROWS)), findsNothing(A.eq(1L)));
  }

  /** Each pass writes every row once. They all end with the value 2. */
  private static List<Function<String, Mutation>> passes(Workload workload) {
    long now = HConstants.LATEST_TIMESTAMP;
    return switch (workload) {
      case CLIENT_TIMESTAMPS ->
          List.of(row -> pair(row, 1, 20), row -> pair(row, 2, 30), row -> pair(row, 1, 10));
      case REPLAYED_WRITES -> {
        List<Function<String, Mutation>> log =
            List.of(
                row -> pair(row, 1, 10),
                row -> new Delete(bytes(row), 20),
                row -> pair(row, 2, 30));
        yield Stream.of(log, log).flatMap(List::stream).toList();
      }
      case FAMILY_TTL -> List.of(row -> pair(row, 1, now), row -> pair(row, 2, now));
      case PUT_TTL ->
          List.of(row -> pair(row, 1, now).setTTL(HOUR), row -> pair(row, 2, now).setTTL(HOUR));
      case DELETE_THEN_INSERT ->
          List.of(
              row -> pair(row, 1, now), row -> new Delete(bytes(row)), row -> pair(row, 2, now));
    };
  }

  private static Put pair(String row, long value, long timestamp) {
    return put(row, A, value, timestamp)
        .addColumn(B.family(), B.qualifier(), timestamp, B.encode(value));
  }

  private static long unsureRows(Subject table) throws IOException {
    return table.states().getFirst().unsureRows();
  }
}
