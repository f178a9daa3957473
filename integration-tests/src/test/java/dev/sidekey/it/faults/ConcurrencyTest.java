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
import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.key;
import static dev.sidekey.it.faults.Fixtures.keys;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Crowd;
import dev.sidekey.it.model.Field;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Table;
import org.junit.jupiter.api.Test;

/** Many writers and readers at once. */
@ClusterTest
record ConcurrencyTest(Cluster cluster) {
  private static final List<String> VALUES = List.of("A", "B", "C", "D", "E");

  @Test
  void manyWritersShareOneRow() throws Exception {
    Subject table = Subject.create(cluster, BY_C, BY_AB);
    try (Crowd deleter = new Crowd();
        Crowd writers = new Crowd()) {
      deleter.repeat("deleter", () -> table.write(new Delete(bytes("r"))));
      for (int seed = 0; seed < 8; seed++) {
        Random random = new Random(seed);
        writers.once(
            "writer-" + seed,
            () -> {
              for (int i = 0; i < 1000; i++) {
                table.write(put("r", C, VALUES.get(random.nextInt(VALUES.size()))));
              }
            });
      }
      for (Field<Long> field : List.of(A, B)) {
        writers.once(
            "writer-" + field.column(),
            () -> {
              for (long value = 1; value <= 500; value++) {
                table.write(put("pair", field, value));
              }
            });
      }
    }
    table.expectAlways(
        followsScan(C.between("A", "E").selecting(C)),
        finds(A.ge(0L), "pair"),
        finds(A.eq(500L).and(B.eq(500L)), "pair"),
        findsNothing(A.ge(0L).and(B.lt(500L))));
  }

  @Test
  void threeHandlersServeSixtyClientsABuildAndASplit() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    List<String> still = keys(0, 2000);
    table.fill(still, C, "still");
    table.fill(still, N, 1L);
    table.split(key(1000));
    cluster.move(table.regionOf("r1").getRegionInfo());
    try (Crowd crowd = new Crowd()) {
      for (int i = 0; i < 30; i++) {
        List<String> rows = i % 2 == 0 ? List.of("r1", "r2") : List.of("r2", "r1");
        String value = VALUES.get(i % VALUES.size());
        crowd.repeat("writer-" + i, () -> table.fill(rows, C, value));
        crowd.repeat(
            "reader-" + i, () -> assertThat(C.eq("still").count(table.query())).isEqualTo(2000));
      }
      cluster.sidekey().startIndex(table.name(), BY_N);
      table.split(key(1500));
      cluster.awaitIndexes(table.name());
    }
    table.expectAlways(finds(C.between("A", "E"), "r1", "r2"), finds(N.eq(1L), still));
  }

  @Test
  void aFailedWriteReleasesItsRows() throws Exception {
    Subject table = Subject.create(cluster, BY_C, BY_N);
    table.write(put("r", C, "A"));
    Increment ofText = new Increment(bytes("r")).addColumn(C.family(), C.qualifier(), 1);
    try (Table plain = table.open()) {
      assertThatThrownBy(() -> plain.mutateRow(RowMutations.of(List.of(put("r", N, 1L), ofText))))
          .isInstanceOf(IOException.class);
    }
    assertThatThrownBy(
            () -> table.batch(List.of(put("r", C, "B"), put("r", Field.text("nowhere:c"), "B"))))
        .isInstanceOf(IOException.class);
    try (Crowd crowd = new Crowd()) {
      // Enough writers that some get another handler than the one that failed.
      for (int i = 0; i < 6; i++) {
        crowd.once("writer-" + i, () -> table.write(put("r", C, "C")));
      }
    }
    table.expectAlways(finds(C.eq("C"), "r"), findsNothing(C.lt("C")), findsNothing(N.eq(1L)));
  }
}
