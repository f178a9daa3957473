package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Expectation.findsNothing;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.key;
import static dev.sidekey.it.faults.Fixtures.keys;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Explanation;
import dev.sidekey.it.Await;
import dev.sidekey.it.BulkLoad;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.util.Pair;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that enter a region without passing the write path. */
@ClusterTest
record BulkLoadsTest(Cluster cluster) {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void loadedRowsAreFoundAsSoonAsTheLoadReturns(boolean splitFirst) throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    table.write(put("r1", C, "A", 1));
    BulkLoad files = BulkLoad.of(cluster, List.of(cell("r1", "B"), cell("r2", "A")));
    if (splitFirst) {
      table.split("r2");
    }
    files.into(table.name());
    table.expectAlways(finds(C.eq("A"), "r2"), finds(C.eq("B"), "r1"));
  }

  @Test
  void aSmallLoadLeavesTheIndexBuilt() throws Exception {
    // A rebuild would take minutes.
    Subject table =
        Subject.create(
            cluster, settings -> settings.setValue("sidekey.build.rows.per.second", "20"), BY_C);
    table.batch(keys(0, 20_000).stream().map(row -> put(row, C, "A", 1)).toList());
    cluster.flush(table.name());
    List<String> loaded = keys(0, 20_000, row -> row % 2000 == 0);
    load(table, loaded);
    assertThat(table.isBuilt()).isTrue();
    Explanation.Cost cost = C.eq("B").query(table.query()).analyzeCount().cost();
    assertThat(cost.rowsScanned()).isZero();
    assertThat(cost.rowsFetched()).isLessThanOrEqualTo(loaded.size());
    assertThat(C.eq("A").count(table.query())).isEqualTo(20_000 - loaded.size());
    Await.until("the loaded rows are indexed", () -> table.states().getFirst().unsureRows() == 0);
    table.expectAlways(finds(C.eq("B"), loaded));
  }

  @Test
  void aLoadLargerThanTheRegionSurvivesAKill() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    table.write(put(key(7), C, "A", 1));
    load(table, keys(0, 20_000));
    cluster.servers().kill(cluster.serverOf(table.regionOf("r").getRegionInfo()));
    table.expectAlways(findsNothing(C.eq("A")), finds(C.eq("B"), keys(0, 20_000)));
  }

  @Test
  void aLoadByCodeOnTheServerIsIndexedToo() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    table.write(put("r1", C, "A", 1));
    String file = BulkLoad.of(cluster, List.of(cell("r1", "B"))).getFile(C.family());

    table.regionOf("r1").bulkLoadHFiles(List.of(new Pair<>(C.family(), file)), true, null);

    table.expectAlways(findsNothing(C.eq("A")), finds(C.eq("B"), "r1"));
  }

  private void load(Subject table, List<String> rows) throws IOException {
    BulkLoad.of(cluster, rows.stream().map(row -> cell(row, "B")).toList()).into(table.name());
  }

  private static Cell cell(String row, String value) {
    return new KeyValue(bytes(row), C.family(), C.qualifier(), 2, bytes(value));
  }
}
