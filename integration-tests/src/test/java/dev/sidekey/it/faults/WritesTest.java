package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Expectation.findsNothing;
import static dev.sidekey.it.faults.Expectation.followsScan;
import static dev.sidekey.it.faults.Fixtures.A;
import static dev.sidekey.it.faults.Fixtures.B;
import static dev.sidekey.it.faults.Fixtures.BY_AB;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.BY_N;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.N;
import static dev.sidekey.it.faults.Fixtures.X;
import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.model.Field;
import dev.sidekey.it.model.Probe;
import dev.sidekey.schema.Index;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Puts and the other writes that add cells. */
@ClusterTest
record WritesTest(Cluster cluster) {
  @Test
  void writersThatKnowNothingOfTheIndexKeepItCurrent() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    try (Connection plain = ConnectionFactory.createConnection(cluster.configuration());
        Table single = plain.getTable(table.name());
        BufferedMutator buffered = plain.getBufferedMutator(table.name())) {
      single.put(put("r1", C, "A"));
      buffered.mutate(put("r2", C, "A"));
    }
    table.expectAlways(finds(C.eq("A"), "r1", "r2"));
    assertThat(table.scan()).extracting(Result::size).containsExactly(1, 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"d:b", "v:b"})
  void partOfACompositeIndexChanges(String second) throws Exception {
    Field<Long> b = Field.int64(second);
    Subject table =
        Subject.create(cluster, Index.named("ab").on(A.column(), b.column()).include(C.column()));
    Probe first = A.eq(1L).selecting(A, b, C);
    table.write(put("r", A, 1L), put("r", b, 2L), put("r", C, "old"), put("r", b, 3L));
    table.expectAlways(finds(first.and(b.eq(3L)), "r"), findsNothing(first.and(b.eq(2L))));
    table.write(put("r", C, "new"));
    table.expectNow(finds(first, "r"));
    table.write(new Delete(bytes("r")).addColumns(b.family(), b.qualifier()));
    table.expectAlways(findsNothing(first.and(b.eq(3L))), finds(first, "r"));
    assertThat(first.query(table.query()).select(C.column()).analyze().cost().rowsFetched())
        .as("rows fetched for a covered query")
        .isZero();
  }

  @Test
  void aValueComesBackAtOneTimestamp() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    table.write(put("aba", C, "A", 5), put("aba", C, "B", 5), put("aba", C, "A", 5));
    table.write(put("twice", C, "A", 5), put("twice", C, "A", 5));
    // Straight at the region, so that many of these share a millisecond.
    HRegion region = table.regionOf("quick");
    for (int i = 0; i <= 200; i++) {
      region.put(put("quick", C, i % 2 == 0 ? "A" : "B"));
    }
    table.expectAlways(finds(C.eq("A"), "aba", "quick", "twice"), findsNothing(C.eq("B")));
    table.write(put("aba", C, "B", 5), put("aba", C, "A", 5));
    table.expectAlways(finds(C.eq("A"), "aba", "quick", "twice"), findsNothing(C.eq("B")));
  }

  @Test
  void timestampsArriveOutOfOrder() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    table.write(put("r1", C, "A", 20), put("r1", C, "B", 10));
    table.expectNow(finds(C.eq("A"), "r1"), findsNothing(C.eq("B")));
    table.write(new Delete(bytes("r1"), 15));
    long inAnHour = System.currentTimeMillis() + Duration.ofHours(1).toMillis();
    table.write(put("r2", C, "C", inAnHour), put("r2", C, "D"));
    table.expectAlways(
        finds(C.eq("A"), "r1"),
        findsNothing(C.eq("B")),
        finds(C.eq("C"), "r2"),
        findsNothing(C.eq("D")));
  }

  @Test
  void oneRowComesTwiceInABatch() throws Exception {
    Subject table = Subject.create(cluster, BY_C, BY_AB);
    table.batch(
        List.of(
            put("puts", C, "A"),
            put("puts", C, "B"),
            put("pair", A, 1L),
            put("pair", B, 2L),
            put("put, delete", C, "A"),
            new Delete(bytes("put, delete")),
            new Delete(bytes("delete, put")),
            put("delete, put", C, "A"),
            put("versions", C, "new", 2).addColumn(C.family(), C.qualifier(), 1, bytes("old"))));
    try (Table plain = table.open()) {
      plain.mutateRow(
          RowMutations.of(
              List.of(
                  put("row", A, 1L),
                  put("row", B, 2L),
                  put("row", C, "A"),
                  put("row", C, "B"),
                  new Delete(bytes("row")).addColumns(X.family(), X.qualifier()))));
      plain.mutateRow(RowMutations.of(List.of(put("gone", C, "A"), new Delete(bytes("gone")))));
    }
    table.expectAlways(
        followsScan(C.eq("A")),
        followsScan(C.eq("B")),
        finds(C.eq("new"), "versions"),
        findsNothing(C.eq("old")),
        finds(A.eq(1L), "pair", "row"),
        finds(A.eq(1L).and(B.eq(2L)), "pair", "row"));
  }

  @Test
  void incrementAppendAndCheckAndMutate() throws Exception {
    Subject table = Subject.create(cluster, BY_C, BY_N);
    table.write(put("sum", N, 5L), put("text", C, "ab"), put("no", C, "A"), put("yes", C, "A"));
    try (Table plain = table.open()) {
      List<Result> returned =
          List.of(
              plain.increment(new Increment(bytes("sum")).addColumn(N.family(), N.qualifier(), 2)),
              plain.increment(new Increment(bytes("new")).addColumn(N.family(), N.qualifier(), 2)),
              plain.append(
                  new Append(bytes("text")).addColumn(C.family(), C.qualifier(), bytes("c"))));
      assertThat(returned).extracting(Result::size).containsOnly(1);
      assertThat(plain.checkAndMutate(toB("no", "Z")).isSuccess()).isFalse();
      assertThat(plain.checkAndMutate(toB("yes", "A")).isSuccess()).isTrue();
    }
    table.expectAlways(
        finds(N.eq(7L), "sum"),
        findsNothing(N.eq(5L)),
        finds(N.eq(2L), "new"),
        finds(C.eq("abc"), "text"),
        findsNothing(C.eq("ab").or(C.eq("c"))),
        finds(C.eq("A"), "no"),
        finds(C.eq("B"), "yes"));
  }

  private static CheckAndMutate toB(String row, String ifItIs) {
    return CheckAndMutate.newBuilder(bytes(row))
        .ifEquals(C.family(), C.qualifier(), bytes(ifItIs))
        .build(put(row, C, "B"));
  }
}
