package dev.sidekey.it.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sidekey.client.AsyncSidekey;
import dev.sidekey.client.Query;
import dev.sidekey.client.ServerJar;
import dev.sidekey.client.Sidekey;
import dev.sidekey.it.Await;
import dev.sidekey.it.HFiles;
import dev.sidekey.it.Rows;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.quotas.QuotaSettingsFactory;
import org.apache.hadoop.hbase.quotas.RpcThrottlingException;
import org.apache.hadoop.hbase.quotas.ThrottleType;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.VersionInfo;

/**
 * Uses each feature that depends on the HBase version, and exits with 1 if an assertion fails.
 * {@link SmokeTest} compiles it, and the helpers that it imports, for Java 17 and that version.
 */
public final class SmokeClient {
  static final String VERSION_PREFIX = "HBase version: ";

  private static final TableName ORDERS = TableName.valueOf("orders");
  private static final TableName CLONE = TableName.valueOf("clone");
  private static final String SNAPSHOT = "indexed";
  private static final Column<String> CITY = Column.text("d:city");
  private static final Column<Long> AMOUNT = Column.int64("d:amount");
  private static final Index BY_CITY = Index.named("by_city").on(CITY, AMOUNT);
  private static final int CITY_COUNT = 10;
  private static final String QUERIED_CITY = "city3";

  private final Connection connection;
  private final Admin admin;
  private final Sidekey sidekey;

  private SmokeClient(Connection connection) throws IOException {
    this.connection = connection;
    this.admin = connection.getAdmin();
    this.sidekey = Sidekey.on(connection);
  }

  public static void main(String[] arguments) throws Exception {
    try (Connection connection = ConnectionFactory.createConnection()) {
      new SmokeClient(connection).runChecks();
    }
  }

  private void runChecks() throws Exception {
    System.out.println(VERSION_PREFIX + VersionInfo.getVersion());
    System.out.println(VERSION_PREFIX + admin.getClusterMetrics().getHBaseVersion());
    assertThat(sidekey.servers())
        .hasSize(2)
        .allMatch(jar -> jar.state() == ServerJar.State.INSTALLED);
    admin.createTable(
        TableDescriptorBuilder.newBuilder(ORDERS).setColumnFamily(Sidekey.dataFamily("d")).build());
    TableDescriptor unindexed = admin.getDescriptor(ORDERS);

    checkIndexCreation();
    checkPlainWrites();
    checkAsyncQuery();
    checkAcceleratedScan();
    checkFlushAndCompaction();
    checkBulkLoad();
    checkSplit();
    checkSnapshot();
    checkKeyLayout(TableName.valueOf("hashed"), KeyLayout.hash().regions(2));
    checkKeyLayout(TableName.valueOf("salted"), KeyLayout.randomSalt().regions(2));
    checkDetach(unindexed);
    checkQuota(TableName.valueOf("salted"));
    checkConfigurationUpdate(TableName.valueOf("hashed"));
  }

  private void checkIndexCreation() throws IOException {
    putRows(ORDERS, 0, 500, 0);
    flushRegions(ORDERS);
    putRows(ORDERS, 500, 1000, 0);
    sidekey.createIndex(ORDERS, BY_CITY);
    assertIndexMatchesScan(ORDERS);
  }

  private void checkPlainWrites() throws IOException {
    putRows(ORDERS, 900, 1100, 1);
    try (Table table = connection.getTable(ORDERS)) {
      table.delete(new Delete(createKey(13)));
      incrementAmount(table, 23);
      assertThat(table.checkAndMutate(createCityChange(4)).isSuccess()).isTrue();
    }
    assertIndexMatchesScan(ORDERS);
  }

  private void checkAsyncQuery() throws Exception {
    try (AsyncConnection async = ConnectionFactory.createAsyncConnection().get()) {
      assertThat(AsyncSidekey.on(async).query(ORDERS).where(CITY.eq(QUERIED_CITY)).count().get())
          .isEqualTo(scanMatchingRows(ORDERS).size());
    }
  }

  private void checkAcceleratedScan() throws IOException {
    var filter =
        new SingleColumnValueFilter(
            CITY.familyBytes(),
            CITY.qualifierBytes(),
            CompareOperator.EQUAL,
            Bytes.toBytes(QUERIED_CITY));
    filter.setFilterIfMissing(true);
    Scan scan = new Scan().setFilter(filter).setScanMetricsEnabled(true);
    List<Result> expected = scanMatchingRows(ORDERS);
    try (Table table = connection.getTable(ORDERS)) {
      ResultScanner scanner = table.getScanner(scan);
      assertThat(Rows.cells(Rows.all(scanner))).isEqualTo(Rows.cells(expected));
      // Without the index it would read CITY_COUNT rows for each match.
      assertThat(scanner.getScanMetrics().countOfRowsScanned.get())
          .isLessThan(3L * expected.size());
    }
  }

  private void checkFlushAndCompaction() throws Exception {
    flushRegions(ORDERS);
    assertIndexMatchesScan(ORDERS);
    admin.majorCompact(ORDERS);
    Await.until(
        "each family has one file",
        () ->
            admin.getCompactionState(ORDERS) == CompactionState.NONE
                && admin
                    .getRegionMetrics(admin.getRegionServers().iterator().next(), ORDERS)
                    .stream()
                    .allMatch(region -> region.getStoreFileCount() == region.getStoreCount()));
    assertIndexMatchesScan(ORDERS);
  }

  private void checkBulkLoad() throws IOException {
    Configuration configuration = connection.getConfiguration();
    Path directory = new Path(configuration.get("hbase.tmp.dir"), "bulk");
    List<Cell> cells =
        createPuts(1090, 1130, 2, System.currentTimeMillis()).stream()
            .flatMap(put -> put.getFamilyCellMap().get(CITY.familyBytes()).stream())
            .toList();
    HFiles.writeCells(configuration, directory, cells);
    BulkLoadHFiles.create(configuration).bulkLoad(ORDERS, directory);
    assertThat(Rows.keys(scanMatchingRows(ORDERS))).contains("row1121");
    assertIndexMatchesScan(ORDERS);
  }

  private void checkSplit() throws Exception {
    // Without compactions, the daughters must read the entries in their parent's files.
    admin.compactionSwitch(false, List.of());
    RegionInfo parent = admin.getRegions(ORDERS).get(0);
    admin.splitRegionAsync(parent.getRegionName(), createKey(500)).get();
    assertThat(sidekey.status(ORDERS))
        .hasSize(2)
        .allMatch(region -> region.hasBuilt(BY_CITY.name()));
    putRows(ORDERS, 490, 510, 3);
    assertIndexMatchesScan(ORDERS);
    admin.compactionSwitch(true, List.of());
  }

  private void checkSnapshot() throws IOException {
    admin.snapshot(SNAPSHOT, ORDERS);
    admin.cloneSnapshot(SNAPSHOT, CLONE);
    sidekey.awaitIndex(CLONE, BY_CITY.name(), regions -> {});
    assertThat(Rows.cells(scanMatchingRows(CLONE))).isEqualTo(Rows.cells(scanMatchingRows(ORDERS)));
    assertIndexMatchesScan(CLONE);
    assertIndexMatchesScan(ORDERS);
  }

  private void checkKeyLayout(TableName name, KeyLayout layout) throws IOException {
    sidekey.createTable(
        TableDescriptorBuilder.newBuilder(name).setColumnFamily(Sidekey.dataFamily("d")).build(),
        layout,
        List.of(),
        List.of(BY_CITY));
    try (BufferedMutator mutator = sidekey.bufferedMutator(name)) {
      mutator.mutate(createPuts(0, 200, 0, HConstants.LATEST_TIMESTAMP));
    }
    try (Table table = sidekey.table(name)) {
      table.put(createPuts(200, 210, 0, HConstants.LATEST_TIMESTAMP));
      table.delete(new Delete(createKey(13)));
      if (layout.kind() == KeyLayout.Kind.HASH) {
        incrementAmount(table, 23);
        assertThat(table.checkAndMutate(createCityChange(4)).isSuccess()).isTrue();
      }
      Result row = table.get(new Get(createKey(203)));
      assertThat(row.getRow()).isEqualTo(createKey(203));
      assertThat(CITY.valueIn(row)).isEqualTo(QUERIED_CITY);
    }
    assertThat(Rows.scan(sidekey.table(name), new Scan())).hasSize(209);
    assertIndexMatchesScan(name);
  }

  private void checkDetach(TableDescriptor unindexed) throws IOException {
    List<Result> expected = Rows.scan(connection.getTable(ORDERS), new Scan());
    assertThat(sidekey.detach(ORDERS).snapshotsNeedingJar()).containsExactly(SNAPSHOT);
    assertThat(admin.getDescriptor(ORDERS)).isEqualTo(unindexed);
    assertThat(Rows.cells(Rows.scan(connection.getTable(ORDERS), new Scan())))
        .isEqualTo(Rows.cells(expected));
    putRows(ORDERS, 2003, 2004, 0);
    assertThat(Rows.keys(scanMatchingRows(ORDERS))).contains("row2003");
  }

  /** HBase itself charges nothing for an Endpoint call, so only Sidekey can exhaust this quota. */
  private void checkQuota(TableName name) throws Exception {
    admin.setQuota(
        QuotaSettingsFactory.throttleTable(name, ThrottleType.READ_SIZE, 100_000, TimeUnit.DAYS));
    var withoutRetries = new Configuration(connection.getConfiguration());
    withoutRetries.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 0);
    try (Connection throttled = ConnectionFactory.createConnection(withoutRetries)) {
      Query query = Sidekey.on(throttled).query(name).where(CITY.ge(""));
      Await.until("a query fails", () -> catchThrowable(() -> Rows.all(query.scan())) != null);
      assertThatThrownBy(() -> Rows.all(query.scan()))
          .hasStackTraceContaining(RpcThrottlingException.class.getName());
    }
  }

  /** From 2.6.5, HBase replaces the coprocessors of each region that has never been reopened. */
  private void checkConfigurationUpdate(TableName hashed) throws IOException {
    admin.updateConfiguration();

    putRows(CLONE, 0, 100, 4);
    assertThat(sidekey.status(CLONE)).allMatch(region -> region.hasBuilt(BY_CITY.name()));
    assertIndexMatchesScan(CLONE);
    assertIndexMatchesScan(hashed);
    assertThatThrownBy(() -> putRows(hashed, 0, 1, 0))
        .isInstanceOf(RetriesExhaustedWithDetailsException.class);
  }

  private void assertIndexMatchesScan(TableName name) throws IOException {
    List<Result> expected = scanMatchingRows(name);
    Query query = sidekey.query(name).where(CITY.eq(QUERIED_CITY));
    assertThat(Rows.cells(Rows.all(query.scan())))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(Rows.cells(expected));
    assertThat(query.count()).isEqualTo(expected.size());
    assertThat(query.orderBy(AMOUNT.desc()).page(5).rows().stream().map(AMOUNT::valueIn))
        .isEqualTo(
            expected.stream()
                .map(AMOUNT::valueIn)
                .sorted(Comparator.reverseOrder())
                .limit(5)
                .toList());
    assertThat(sidekey.verify(name, BY_CITY.name()).counts()).isEmpty();
  }

  /** Filters on the client, so that no index takes part. */
  private List<Result> scanMatchingRows(TableName name) throws IOException {
    return Rows.scan(sidekey.table(name), new Scan()).stream()
        .filter(row -> QUERIED_CITY.equals(CITY.valueIn(row)))
        .toList();
  }

  /** On some versions, the flush of a whole table can hang if a region is already flushing. */
  private void flushRegions(TableName name) throws IOException {
    for (RegionInfo region : admin.getRegions(name)) {
      admin.flushRegion(region.getRegionName());
    }
  }

  private void putRows(TableName name, int from, int to, int cityOffset) throws IOException {
    try (Table table = connection.getTable(name)) {
      table.put(createPuts(from, to, cityOffset, HConstants.LATEST_TIMESTAMP));
    }
  }

  private static void incrementAmount(Table table, int number) throws IOException {
    assertThat(
            table.incrementColumnValue(
                createKey(number), AMOUNT.familyBytes(), AMOUNT.qualifierBytes(), 10_000))
        .isEqualTo(number + 10_000);
  }

  private static CheckAndMutate createCityChange(int number) {
    return CheckAndMutate.newBuilder(createKey(number))
        .ifEquals(AMOUNT.familyBytes(), AMOUNT.qualifierBytes(), Bytes.toBytes((long) number))
        .build(CITY.addTo(new Put(createKey(number)), QUERIED_CITY));
  }

  private static List<Put> createPuts(int from, int to, int cityOffset, long timestamp) {
    return IntStream.range(from, to)
        .mapToObj(number -> {
          Put put = AMOUNT.addTo(new Put(createKey(number), timestamp), (long) number);
          return CITY.addTo(put, "city" + (number + cityOffset) % CITY_COUNT);
        })
        .toList();
  }

  private static byte[] createKey(int number) {
    return Bytes.toBytes("row%04d".formatted(number));
  }
}
