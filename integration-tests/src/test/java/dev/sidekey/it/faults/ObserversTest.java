package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Expectation.findsNothing;
import static dev.sidekey.it.faults.Expectation.followsScan;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.BY_N;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.N;
import static dev.sidekey.it.faults.Fixtures.X;
import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.keys;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Setting;
import dev.sidekey.client.Query;
import dev.sidekey.it.Await;
import dev.sidekey.it.BulkLoad;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Step;
import dev.sidekey.schema.RefusedException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.Coprocessor;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.regionserver.RegionCoprocessorHost;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other coprocessors on an indexed table work as they would without the index. */
@ClusterTest
record ObserversTest(Cluster cluster) {
  /** Before even Sidekey's guard. */
  private static final int FIRST_PRIORITY = 0;

  @ParameterizedTest
  @ValueSource(ints = {Coprocessor.PRIORITY_USER, Coprocessor.PRIORITY_LOWEST})
  void addedOperationsAreStoredAndIndexed(int priority) throws Exception {
    Subject table = Subject.create(cluster, BY_C, BY_N);
    table.alter(TestObservers.load(TestObservers.Writing.class, priority));
    table.write(put("deleted", C, "added", 100));

    table.write(
        put("own", X, 1L).setAttribute(TestObservers.ADD_TO_ROW, bytes("own")),
        put("first", N, 1L).setAttribute(TestObservers.ADD_TO_ROW, bytes("other")),
        put("second", X, 1L).setAttribute(TestObservers.DELETE_ROW, bytes("deleted")),
        createIncrement("counter").setAttribute(TestObservers.ADD_TO_ROW, bytes("counter")));

    table.expectAlways(
        finds(C.eq("added"), "counter", "other", "own"), finds(N.eq(1L), "counter", "first"));
  }

  @Test
  void addedCellsExpireWithTheirMutationAndEntriesDoNotExpireEarlier() throws Exception {
    Subject table =
        Subject.create(cluster, TestObservers.load(TestObservers.Writing.class), BY_C, BY_N);
    Increment lasting = createIncrement("lasting").setTTL(Duration.ofDays(1).toMillis());

    table.write(
        lasting.setAttribute(TestObservers.ADD_TO_ROW, bytes("lasting")),
        createIncrement("brief")
            .setTTL(200)
            .setAttribute(TestObservers.ADD_TO_ROW, bytes("brief")));
    Await.until("the cells of row brief expire", () -> table.scan().size() == 1);

    table.expectAlways(finds(C.eq("added"), "lasting"), finds(N.eq(1L), "lasting"));
  }

  @Test
  void nestedWritesAreIndexedAndLeaveNoRowLocked() throws Exception {
    Subject table =
        Subject.create(cluster, TestObservers.load(TestObservers.Writing.class), BY_C, BY_N);

    table.write(
        put("a", C, "A").setAttribute(TestObservers.WRITE_AFTER, bytes("after")),
        put("a", C, "B"),
        put("same", C, "A", 100).setAttribute(TestObservers.WRITE_AFTER, bytes("same")),
        createIncrement("counter").setAttribute(TestObservers.WRITE_BEFORE, bytes("before")));

    table.expectAlways(
        findsNothing(C.eq("A")),
        finds(C.eq("B"), "a"),
        finds(C.eq("nested"), "after", "before", "same"),
        finds(N.eq(1L), "counter"));
  }

  @Test
  void theResultThatAnObserverGivesAnAppendReachesTheClient() throws Exception {
    Subject table =
        Subject.create(
            cluster, TestObservers.load(TestObservers.ReplacingAppendResults.class), BY_C);

    try (Table plain = table.open()) {
      Result result =
          plain.append(new Append(bytes("r")).addColumn(C.family(), C.qualifier(), bytes("A")));

      assertThat(result == null || result.isEmpty()).isTrue();
    }
    table.expectNow(finds(C.eq("A"), "r"));
  }

  @Test
  void observersSeeNoEntriesAndNoInternalWrites() throws Exception {
    Subject table = Subject.plain(cluster, TestObservers.load(TestObservers.Recording.class));
    table.write(put("a", C, "A"));
    cluster.sidekey().createIndex(table.name(), BY_C);

    table.write(put("b", C, "A"));

    assertThat(TestObservers.findInstance(table, TestObservers.Recording.class).families)
        .containsExactly(List.of("d"));
    List<Cell> cells = new ArrayList<>();
    try (RegionScanner direct = table.regionOf("a").getScanner(new Scan())) {
      for (boolean hasMore = true; hasMore; ) {
        hasMore = direct.next(cells);
      }
    }
    assertThat(cells)
        .map(cell -> Bytes.toString(CellUtil.cloneRow(cell)))
        .containsExactly("a", "b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "preWALAppend",
        "postPut",
        "postBatchMutate",
        "preWALAppend,postBatchMutateIndispensably",
        "postBatchMutate,postBatchMutateIndispensably"
      })
  void aFailingWriteHookLeavesNoRowLocked(String hookNames) throws Exception {
    Subject table = createFailing();
    table.write(put("r", C, "A"));
    Set<String> failingHooks = getFailingHooks(table);

    failingHooks.addAll(List.of(hookNames.split(",", -1)));
    // On a thread of the test, so that the next write is another thread's.
    assertThatThrownBy(() -> table.regionOf("r").put(put("r", C, "B")))
        .hasMessageContaining("fails");
    failingHooks.clear();

    table.expectNow(followsScan(C.eq("A")), followsScan(C.eq("B")));
    table.write(put("r", C, "C"));
    table.expectAlways(finds(C.eq("C"), "r"), findsNothing(C.between("A", "B")));
  }

  @Test
  void loadedRowsAreIndexedThoughTheHookAfterTheLoadFails() throws Exception {
    Subject table = createFailing();
    getFailingHooks(table).add("postBulkLoadHFile");
    BulkLoad files =
        BulkLoad.of(
            cluster, List.of(new KeyValue(bytes("r"), C.family(), C.qualifier(), 2, bytes("A"))));

    assertThatThrownBy(() -> files.into(table.name())).hasStackTraceContaining("postBulkLoadHFile");

    Await.until("the loaded row is indexed", () -> table.states().getFirst().unsureRows() == 0);
    table.expectAlways(finds(C.eq("A"), "r"));
  }

  @Test
  void anIndexIsBuiltThoughOpeningAndClosingHooksFail() throws Exception {
    Subject table =
        Subject.plain(cluster, TestObservers.load(TestObservers.Failing.class, FIRST_PRIORITY));
    table.fill(keys(0, 10), C, "A");

    cluster.sidekey().createIndex(table.name(), BY_C);
    cluster.move(table.regionOf("r").getRegionInfo());

    table.expectAlways(finds(C.eq("A"), keys(0, 10)));
  }

  @Test
  void cellsThatAnObserverDropsLeaveTheIndexAndEntriesAreNeverDropped() throws Exception {
    Subject table =
        Subject.create(
            cluster,
            TestObservers.load(TestObservers.Dropping.class)
                .andThen(settings -> settings.setValue(Setting.BUILD_PAUSED.key(), "true")),
            BY_C);
    table.write(put("kept", C, "A"));
    cluster.majorCompact(table.name());
    assertThat(table.isBuilt()).as("built while no indexed cell was dropped").isTrue();
    table.expectNow(finds(C.eq("A"), "kept"));
    table.alter(settings -> settings.removeValue(Setting.BUILD_PAUSED.key()));

    table.write(put("first", C, "dropInFlush"), put("second", C, "dropInCompaction"));
    cluster.flush(table.name());
    table.expectNow(finds(C.startsWith("drop"), "second"));
    cluster.awaitIndexes(table.name());
    cluster.majorCompact(table.name());

    table.expectAlways(findsNothing(C.startsWith("drop")), finds(C.eq("A"), "kept"));
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        TestObservers.HidingFromGets.class,
        TestObservers.HidingFromScans.class,
        TestObservers.NarrowingScans.class,
        TestObservers.MaskingByFilter.class
      })
  void queriesAreRefusedWhereAnObserverMayChangeResults(
      Class<? extends TestObservers.Base> observer) throws Exception {
    Subject table = Subject.create(cluster, TestObservers.load(observer), BY_C, BY_N);
    table.write(put("r", C, "A"), put("r", N, 1L));
    Query query = table.query().where(C.column().eq("A"));

    for (Step read :
        List.<Step>of(
            () -> query.page(1),
            query::count,
            () -> query.sum(N.column()),
            () -> query.countBy(C.column()),
            () -> query.allowScan().page(1))) {
      assertThatThrownBy(read::run)
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("Read the table with a Scan");
    }
  }

  @Test
  void anObserverThatIsDeclaredPassiveAllowsQueries() throws Exception {
    Subject table =
        Subject.create(cluster, TestObservers.load(TestObservers.HidingFromGets.class), BY_C);
    table.write(put("r", C, "A"));

    table.alter(settings ->
        settings.setValue(
            Catalog.PASSIVE_OBSERVERS, "a.B, " + TestObservers.HidingFromGets.class.getName()));

    assertThat(cluster.sidekey().problems(table.name())).isEmpty();
    table.expectAlways(finds(C.eq("A"), "r"));
  }

  /** A reload of the configuration does this, from HBase 2.6.5 on even if nothing has changed. */
  @Test
  void replacedCoprocessorInstancesCarryOn() throws Exception {
    Subject table =
        Subject.plain(
            cluster, settings -> settings.setValue(Setting.BUILD_ROWS_PER_SECOND.key(), "200"));
    table.fill(keys(0, 400), C, "A");
    cluster.sidekey().startIndex(table.name(), BY_C);
    HRegion region = table.regionOf("r");
    HRegionServer server =
        cluster
            .utility()
            .getMiniHBaseCluster()
            .getRegionServer(cluster.serverOf(region.getRegionInfo()));

    region.setCoprocessorHost(new RegionCoprocessorHost(region, server, server.getConfiguration()));
    table.fill(keys(0, 10), C, "B");
    cluster.awaitIndexes(table.name());
    region.setCoprocessorHost(new RegionCoprocessorHost(region, server, server.getConfiguration()));

    assertThat(table.isBuilt()).isTrue();
    cluster.move(region.getRegionInfo());
    table.expectAlways(finds(C.eq("B"), keys(0, 10)), finds(C.eq("A"), keys(10, 400)));
  }

  private Subject createFailing() throws IOException {
    return Subject.create(
        cluster, TestObservers.load(TestObservers.Failing.class, FIRST_PRIORITY), BY_C);
  }

  private static Set<String> getFailingHooks(Subject table) {
    return TestObservers.findInstance(table, TestObservers.Failing.class).failingHooks;
  }

  private static Increment createIncrement(String row) {
    return new Increment(bytes(row)).addColumn(N.family(), N.qualifier(), 1);
  }
}
