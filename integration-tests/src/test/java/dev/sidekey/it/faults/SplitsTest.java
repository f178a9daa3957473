package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Expectation.findsNothing;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.BY_N;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.N;
import static dev.sidekey.it.faults.Fixtures.V;
import static dev.sidekey.it.faults.Fixtures.key;
import static dev.sidekey.it.faults.Fixtures.keys;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.Page;
import dev.sidekey.client.Query;
import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Crowd;
import dev.sidekey.it.model.Row;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.regionserver.ConstantSizeRegionSplitPolicy;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

/** Regions that split, merge or go away under writers and queries. */
@ClusterTest
record SplitsTest(Cluster cluster) {
  @Test
  void splitsDuringWrites() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    table.fill(keys(0, 1000), C, "A");
    List<String> changed = keys(0, 1000, row -> row % 2 == 0);
    try (Crowd crowd = new Crowd()) {
      crowd.repeat(
          "writer",
          () -> {
            for (String row : changed) {
              table.write(put(row, C, "between"), put(row, C, "B"));
            }
          });
      table.split(key(500));
      table.split(key(750));
    }
    table.expectAlways(
        finds(C.eq("A"), keys(0, 1000, row -> row % 2 == 1)),
        finds(C.eq("B"), changed),
        findsNothing(C.eq("between")));
  }

  @Test
  void splitsDuringQueries() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    List<String> rows = keys(0, 100);
    table.fill(rows, C, "A");
    table.split(key(30));
    Query query = C.eq("A").query(table.query());
    Page first = query.page(40);
    try (Crowd crowd = new Crowd()) {
      crowd.repeat("reader", () -> table.expectNow(finds(C.eq("A"), rows)));
      table.split(key(60));
    }
    assertThat(Row.drain(query.after(first.token()).scan()))
        .map(row -> Row.of(row).key())
        .isEqualTo(keys(40, 100));
    table.expectAlways(finds(C.eq("A"), rows));
  }

  @Test
  void anUnavailableRegionIsAnErrorAndNotAShorterAnswer() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    table.fill(keys(0, 100), C, "A");
    table.split(key(50));
    table.expectNow(finds(C.eq("A"), keys(0, 100)));
    byte[] region = table.regionOf(key(50)).getRegionInfo().getRegionName();
    cluster.admin().unassign(region);
    Query query = C.eq("A").query(table.query()).timeout(Duration.ofSeconds(1));
    assertThatThrownBy(query::count).isInstanceOf(IOException.class);
    assertThatThrownBy(() -> Row.drain(query.scan())).isInstanceOf(IOException.class);
    cluster.admin().assign(region);
    table.expectAlways(finds(C.eq("A"), keys(0, 100)));
  }

  @Test
  void aMergeDuringQueriesAndThenASplitElsewhere() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    table.fill(keys(0, 20), C, "A");
    table.split(key(10));
    Expectation all = finds(C.eq("A").ascending(C), keys(0, 20));
    try (Crowd crowd = new Crowd()) {
      crowd.repeat("reader", () -> table.expectNow(all));
      cluster.merge(table.regionOf(key(0)), table.regionOf(key(10)));
    }
    table.expectAlways(all);
    table.fill(List.of(key(3), key(13)), C, "B");
    table.split(key(7));
    table.expectAlways(
        finds(C.eq("A"), keys(0, 20, row -> row % 10 != 3)), finds(C.eq("B"), key(3), key(13)));
  }

  @Test
  void splitsAmongTheKeysOfTheIndexItself() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    List<String> rows = Stream.of(1, 2, 3, 16, 17, 18, 30).map("\\x00"::repeat).toList();
    table.fill(rows, C, "A");
    table.write(put("r", C, "B"));
    for (int zeros : List.of(17, 2, 1)) {
      table.split("\\x00".repeat(zeros));
      table.expectNow(finds(C.eq("A"), rows), finds(C.eq("B"), "r"));
    }
    table.fill(rows, C, "C");
    cluster.majorCompact(table.name());
    table.expectNow(findsNothing(C.eq("A")), finds(C.eq("C"), rows));
    table.verify();
  }

  @Test
  void bothDaughtersAnswerFromTheirIndexesAtOnce() throws Exception {
    // A build from the data would take each daughter minutes.
    Subject table =
        Subject.create(
            cluster, settings -> settings.setValue("sidekey.build.rows.per.second", "10"), BY_C);
    table.fill(keys(0, 5000), C, "A");
    cluster.majorCompact(table.name());
    List<String> changed = keys(0, 5000, row -> row % 100 == 0);
    table.fill(changed, C, "B");
    for (int at : List.of(2500, 3750)) {
      table.split(key(at));
      assertThat(table.rowsScannedToCount(C.eq("B"))).isZero();
      assertThat(table.isBuilt()).isTrue();
    }
    table.expectAlways(
        finds(C.eq("B"), changed), finds(C.eq("A"), keys(0, 5000, row -> row % 100 != 0)));
  }

  @Test
  void aGrowingRegionSplitsItselfAmongItsRows() throws Exception {
    Subject table =
        Subject.create(
            cluster,
            settings ->
                settings
                    .setMaxFileSize(2 << 20)
                    .setRegionSplitPolicyClassName(ConstantSizeRegionSplitPolicy.class.getName()),
            // Copies of the value make the index family the largest.
            BY_C.include(V.column()),
            BY_N.include(V.column()));
    List<String> rows = keys(0, 3000);
    table.fill(rows, V, "v".repeat(1000));
    table.fill(rows, C, "A");
    table.fill(rows, N, 1L);
    cluster.admin().flush(table.name());
    Await.until("the region splits", () -> cluster.regions(table.name()).size() > 1);
    table.expectNow(finds(C.eq("A"), rows));
    cluster.admin().splitSwitch(false, true);
    try {
      cluster.utility().waitUntilNoRegionsInTransition();
      assertThat(cluster.admin().getRegions(table.name()))
          .map(region -> Bytes.toStringBinary(region.getStartKey()))
          .allMatch(start -> start.matches("(r\\d*)?"));
      table.expectAlways(finds(N.eq(1L), rows));
    } finally {
      cluster.admin().disableTable(table.name());
      cluster.admin().splitSwitch(true, true);
    }
  }
}
