package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.key;
import static dev.sidekey.it.faults.Fixtures.keys;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.schema.RefusedException;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.client.Delete;
import org.junit.jupiter.api.Test;

/** Indexes that are built on tables in use. */
@ClusterTest
record BuildsTest(Cluster cluster) {
  private static final String RATE = "sidekey.build.rows.per.second";

  @Test
  void aBuildRacesWritesASplitAndAKill() throws Exception {
    Subject table = Subject.plain(cluster, settings -> settings.setValue(RATE, "300"));
    table.fill(keys(0, 3000, row -> row % 3 != 2), C, "A");
    cluster.sidekey().startIndex(table.name(), BY_C);
    Expectation[] answers = {
      finds(C.eq("A"), keys(0, 3000, row -> row % 3 == 2)),
      finds(C.eq("B"), keys(0, 3000, row -> row % 3 == 0))
    };
    // Downwards, so that the writer crosses the builder.
    for (int row = 2997; row >= 0; row -= 3) {
      table.batch(
          List.of(
              put(key(row), C, "B"), new Delete(bytes(key(row + 1))), put(key(row + 2), C, "A")));
    }
    assertThat(table.isBuilt()).isFalse();
    table.expectNow(answers);
    table.split(key(2000));
    table.expectNow(answers);
    cluster.servers().kill(cluster.serverOf(table.regionOf(key(2000)).getRegionInfo()));
    table.expectAlways(answers);
  }

  @Test
  void aThrottledBuildShowsProgressAndResumesAfterAReopen() throws Exception {
    Subject table = Subject.plain(cluster, settings -> settings.setValue(RATE, "200"));
    List<String> rows = keys(0, 20_000);
    table.fill(rows, C, "A");
    cluster.sidekey().startIndex(table.name(), BY_C);
    Await.until("the build is under way", () -> rowsBuilt(table) >= 400);
    long built = rowsBuilt(table);
    cluster.move(table.regionOf("r").getRegionInfo());
    assertThat(rowsBuilt(table)).isGreaterThanOrEqualTo(built);
    assertThat(table.rowsScannedToCount(C.eq("A"))).isBetween(1L, rows.size() - built);
    assertThat(table.isBuilt()).isFalse();

    table.alter(settings -> settings.removeValue(RATE));
    cluster.awaitIndexes(table.name());
    assertThat(rowsBuilt(table)).isEqualTo(rows.size());
    table.expectAlways(finds(C.eq("A"), rows));
  }

  @Test
  void aQueryFailsWhileTooMuchIsLeftToScan() throws Exception {
    Subject table =
        Subject.plain(
            cluster,
            settings ->
                settings.setValue(RATE, "1").setValue("sidekey.unindexed.max.bytes", "10000"));
    table.fill(keys(0, 5000), C, "A");
    cluster.sidekey().startIndex(table.name(), BY_C);
    assertThatThrownBy(() -> C.eq("A").count(table.query()))
        .isInstanceOfSatisfying(
            RefusedException.class,
            refusal -> assertThat(refusal.reason()).isEqualTo(RefusedException.Reason.BUILDING))
        .hasMessageContaining(BY_C.name());
    table.alter(settings -> settings.removeValue(RATE));
    cluster.awaitIndexes(table.name());
    table.expectAlways(finds(C.eq("A"), keys(0, 5000)));
  }

  @Test
  void aTruncationInterruptsABuild() throws Exception {
    Subject table = Subject.plain(cluster, settings -> settings.setValue(RATE, "100"));
    table.fill(keys(0, 5000), C, "A");
    cluster.sidekey().startIndex(table.name(), BY_C);
    Await.until("the build is under way", () -> rowsBuilt(table) > 0);
    cluster.admin().disableTable(table.name());
    cluster.admin().truncateTable(table.name(), true);
    table.write(put("new", C, "A"));
    table.expectAlways(finds(C.eq("A"), "new"));
  }

  private static long rowsBuilt(Subject table) throws IOException {
    return table.states().getFirst().rowsBuilt();
  }
}
