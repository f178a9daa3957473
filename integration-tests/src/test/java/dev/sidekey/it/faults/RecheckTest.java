package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Expectation.findsNothing;
import static dev.sidekey.it.faults.Expectation.followsScan;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.BY_V;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.V;
import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.keys;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.model.Field;
import dev.sidekey.it.model.Probe;
import dev.sidekey.schema.Index;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hbase.client.Delete;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries read an unsure row only if a value that it could show matches. */
@ClusterTest
record RecheckTest(Cluster cluster) {
  private static final int ROW_COUNT = 500;
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  @ParameterizedTest
  @ValueSource(strings = {"d:c", "v:c"})
  void rowsUpdatedWithATtlCostOtherQueriesNothing(String columnName) throws Exception {
    Field<String> status = Field.text(columnName);
    Subject table = Subject.create(cluster, BY_C, BY_V);
    table.fill(keys(0, ROW_COUNT), status, "NEW");
    table.write(put("rare", status, "RARE"));
    cluster.flush(table.name());

    table.batch(
        keys(0, ROW_COUNT).stream()
            .map(row -> put(row, status, "DONE").setTTL(DAY_MILLIS))
            .toList());

    assertThat(countRowsFetched(table, status.eq("RARE"))).isOne();
    assertThat(countRowsFetched(table, status.eq("NEW"))).isZero();
    table.expectAlways(
        finds(status.eq("DONE"), keys(0, ROW_COUNT)),
        findsNothing(status.eq("NEW")),
        followsScan(status.ge("A").descending(status)));
  }

  @Test
  void theOlderValueIsFoundOnceTheNewerHasExpired() throws Exception {
    Subject table = Subject.create(cluster, BY_V);
    table.write(put("r", V, "A", 100), put("r", V, "B").setTTL(300));

    Await.until(
        "the older value shows", () -> "A".equals(V.column().valueIn(table.scan().getFirst())));

    table.expectAlways(finds(V.eq("A"), "r"), findsNothing(V.eq("B")), finds(V.ge("A"), "r"));
  }

  @Test
  void aRowWithSeveralPossibleValuesCountsOnceAndLeavesNoEntryBehind() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    // With one version kept, a flush decides whether A or B stays visible.
    for (String row : keys(0, 50)) {
      table.batch(List.of(put(row, C, "A", 1), put(row, C, "B", 2), put(row, C, "C", 3)));
      table.write(new Delete(bytes(row)).addColumn(C.family(), C.qualifier(), 3));
    }
    table.write(put("rare", C, "RARE"));

    assertThat(table.states().getFirst().unsureRows()).isEqualTo(50);
    assertThat(countRowsFetched(table, C.eq("RARE"))).isOne();
    table.expectNow(finds(C.between("A", "C"), keys(0, 50)), followsScan(C.ge("A").ascending(C)));
    table.verify();
    table.fill(keys(0, 50), C, "D");

    assertThat(countRowsFetched(table, C.between("A", "C"))).isZero();
    assertThat(table.states().getFirst().unsureRows()).isZero();
    table.expectAlways(finds(C.eq("D"), keys(0, 50)));
  }

  @Test
  void aRowThatWasUnsureBeforeItsFirstColumnsFamilyHadAnyCellIsRechecked() throws Exception {
    Subject table = Subject.plain(cluster, _ -> {});
    table.write(put("r", V, "A", 100), put("r", V, "B").setTTL(DAY_MILLIS));
    cluster.sidekey().createIndex(table.name(), Index.named("by_cv").on(C.column(), V.column()));

    table.write(put("r", C, "C"));

    assertThat(table.states().getFirst().unsureRows()).isOne();
    table.expectAlways(finds(C.eq("C").and(V.eq("B")), "r"));
  }

  private static long countRowsFetched(Subject table, Probe probe) throws IOException {
    return probe.query(table.query()).analyze().cost().rowsFetched();
  }
}
