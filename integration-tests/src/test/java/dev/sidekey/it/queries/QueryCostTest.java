package dev.sidekey.it.queries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.AsyncSidekey;
import dev.sidekey.client.Explanation;
import dev.sidekey.client.Query;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.schema.RefusedException;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.exceptions.TimeoutIOException;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What queries cost, counted in calls, entries and rows. */
@ClusterTest
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class QueryCostTest {
  private static final int ROWS = 20_000;
  private static final int REGIONS = 8;
  private static final int SERVERS = 2;
  private static final Column<Long> SERIAL = Column.int64("d:serial");
  private static final Column<Integer> SHOP = Column.int32("d:shop");
  private static final Column<Integer> ITEM = Column.int32("d:item");
  private static final Column<Boolean> PAID = Column.bool("d:paid");
  private static final Column<Integer> DUE = Column.int32("d:due");
  private static final Column<String> NOTE = Column.text("d:note");

  private Cluster cluster;
  private TableName table;
  private Query all;

  /** 100 shops and 101 items, each with about 200 rows. The last tenth of the rows stay loose. */
  @BeforeAll
  void fill(Cluster cluster) throws Exception {
    this.cluster = cluster;
    table =
        Tables.create(
            cluster,
            KeyLayout.hash().regions(REGIONS),
            List.of(
                Index.named("by_serial").on(SERIAL),
                Index.named("by_shop").on(SHOP, SERIAL.desc()).include(NOTE),
                Index.named("by_item").on(ITEM),
                Index.named("by_paid").on(PAID),
                Index.named("unpaid").on(DUE).where(PAID.eq(false))));
    all = cluster.sidekey().query(table);
    Tables.fill(cluster, table, ROWS / 10 * 9, QueryCostTest::row);
    cluster.majorCompact(table);
    Tables.fill(cluster, table, ROWS / 10, i -> row(ROWS - 1 - i));
  }

  private static Put row(int i) {
    var put = new Put(Bytes.toBytes("r" + i));
    SERIAL.addTo(put, (long) i);
    SHOP.addTo(put, i % 100);
    ITEM.addTo(put, i % 101);
    PAID.addTo(put, i % 2 == 0);
    DUE.addTo(put, i / 10);
    return NOTE.addTo(put, "note " + i);
  }

  @Test
  void aQueryCallsEachServerOnce() throws Exception {
    Query shop = all.where(SHOP.eq(7));
    for (Query query : List.of(all.where(SERIAL.eq(5L)), shop, shop.orderBy(SERIAL).limit(20))) {
      CallWatcher.takeCalls();
      assertThat(query.analyze().cost().calls()).isEqualTo(SERVERS);
      assertThat(CallWatcher.takeCalls()).hasSize(SERVERS).doesNotHaveDuplicates();
      assertThat(query.count()).isPositive();
      assertThat(CallWatcher.takeCalls()).hasSize(SERVERS).doesNotHaveDuplicates();
      assertThat(query.page(10).rows()).isNotEmpty();
      assertThat(CallWatcher.takeCalls()).hasSize(SERVERS).doesNotHaveDuplicates();
    }
  }

  @Test
  void theFirstTwentyOfALargeRangeCostAboutTwentyRowsPerServer() throws Exception {
    Query range = all.where(SERIAL.between(100L, ROWS - 100L)).limit(20);
    Query shop = all.where(SHOP.eq(7)).limit(20);
    for (Query query : List.of(range, shop)) {
      for (var order : List.of(SERIAL, SERIAL.desc())) {
        assertCost(query.orderBy(order).analyze(), 20, 25 * SERVERS, 200 * REGIONS);
      }
    }
  }

  @Test
  void coveredColumnsKeysAndCountsFetchNoRows() throws Exception {
    assertCost(all.where(SHOP.eq(7)).select(NOTE, SERIAL).analyze(), 200, 0, 400);
    assertCost(all.where(SHOP.eq(7).and(NOTE.eq("note 7"))).keysOnly().analyze(), 1, 0, 400);
    assertCost(all.where(ITEM.eq(7)).keysOnly().analyze(), 198, 0, 400);
    assertCost(all.where(PAID.eq(true)).analyzeCount(), ROWS / 2, 0, ROWS);
  }

  @Test
  void theMoreSelectiveIndexIsChosenUnlessOneIsForced() throws Exception {
    Query query = all.where(PAID.eq(true).and(SERIAL.between(10L, 19L)));

    assertCost(query.analyze(), 5, 10, ROWS / 10);
    assertThat(query.explain().plans()).isNotEmpty().allMatch(plan -> plan.contains("by_serial"));
    assertThat(query.useIndex("by_paid").explain().plans())
        .isNotEmpty()
        .allMatch(plan -> plan.contains("by_paid") && !plan.contains("by_serial"));
    assertThatThrownBy(() -> query.useIndex("by_item").count())
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("by_item");
  }

  @Test
  void twoIndexesAreIntersectedBeforeRowsAreFetched() throws Exception {
    assertCost(all.where(SHOP.eq(7).and(ITEM.eq(7))).analyze(), 2, 2, 1000);
  }

  @Test
  void twoIndexesAreUnitedBeforeRowsAreFetched() throws Exception {
    assertCost(all.where(SHOP.eq(7).or(ITEM.eq(7))).analyze(), 396, 396, 1000);
  }

  @Test
  void aPartialIndexServesOnlyQueriesThatImplyItsCondition() throws Exception {
    assertCost(all.where(DUE.eq(3).and(PAID.eq(false))).analyze(), 5, 5, ROWS / 10);
    assertThat(all.where(DUE.eq(3).and(PAID.eq(true))).count()).isEqualTo(5);
    for (Query query : List.of(all, all.useIndex("unpaid"))) {
      assertThatThrownBy(() -> query.where(DUE.eq(3)).count()).isInstanceOf(RefusedException.class);
    }
  }

  @Test
  void anUnservedConditionIsRefusedWithTheCommandThatWouldServeIt() throws Exception {
    Query query = all.where(NOTE.eq("note 7"));

    assertThatThrownBy(() -> query.page(1))
        .isInstanceOfSatisfying(
            RefusedException.class,
            refusal -> assertThat(refusal.reason()).isEqualTo(RefusedException.Reason.NO_INDEX))
        .hasMessageContainingAll("sidekey index create " + table, "d:note:text");
    Explanation.Cost cost = query.allowScan().analyze().cost();
    assertThat(cost.rowsReturned()).isEqualTo(1);
    assertThat(cost.rowsScanned()).isEqualTo(ROWS);
  }

  @Test
  void aQueryThatOutlastsItsTimeoutFails() throws Exception {
    var timeout = Duration.ofMillis(200);
    Query query = all.where(SHOP.eq(7));
    try (var connection = ConnectionFactory.createAsyncConnection(cluster.configuration()).get()) {
      var async = AsyncSidekey.on(connection).query(table).where(SHOP.eq(7));
      assertThat(async.count().get()).isEqualTo(200);

      CallWatcher.stallDuring(() -> {
        assertThatThrownBy(() -> query.timeout(timeout).scan().next())
            .isInstanceOf(TimeoutIOException.class);
        assertThatThrownBy(() -> async.timeout(timeout).count().get())
            .hasCauseInstanceOf(TimeoutIOException.class);
      });
    }
    assertThat(query.timeout(Duration.ofMinutes(1)).count()).isEqualTo(200);
  }

  private static void assertCost(
      Explanation explanation, long returned, long mostFetched, long mostEntries) {
    Explanation.Cost cost = explanation.cost();
    assertThat(cost.rowsReturned()).as("returned by%n%s", explanation).isEqualTo(returned);
    assertThat(cost.rowsScanned()).as("scanned by%n%s", explanation).isZero();
    assertThat(cost.rowsFetched()).as("fetched by%n%s", explanation).isBetween(0L, mostFetched);
    assertThat(cost.entriesRead()).as("entries of%n%s", explanation).isBetween(1L, mostEntries);
  }
}
