package dev.sidekey.it.queries;

import static dev.sidekey.it.queries.Fields.ANY_CASE_NAME;
import static dev.sidekey.it.queries.Fields.FLAG;
import static dev.sidekey.it.queries.Fields.LARGE;
import static dev.sidekey.it.queries.Fields.MEDIUM;
import static dev.sidekey.it.queries.Fields.NAME;
import static dev.sidekey.it.queries.Fields.RAW;
import static dev.sidekey.it.queries.Fields.REAL;
import static dev.sidekey.it.queries.Fields.SMALL;
import static dev.sidekey.it.queries.Fields.TYPED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Crowd;
import dev.sidekey.it.Dice;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.mapreduce.TableInputFormat;
import org.apache.hadoop.hbase.mapreduce.TableMapReduceUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plain Scans give the same rows with an index as without, and read fewer. */
@ClusterTest
class PlainScanTest {
  private static final String ACCELERATE = "sidekey.scan.accelerate";
  private static final int ROWS = 1000;
  private static final int SCANS = Integer.getInteger("questions", 300);
  private static final Column<String> CITY = Column.text("d:city");
  private static final Column<Long> AMOUNT = Column.int64("d:amount");

  private final Dice dice = new Dice();
  private final Cluster cluster;
  private TableName table;

  PlainScanTest(Cluster cluster) {
    this.cluster = cluster;
  }

  private record Outcome(List<String> rows, long rowsScanned) {}

  @Test
  void randomScansGiveTheSameRowsEitherWay() throws Exception {
    create(
        Index.named("name").on(NAME.column),
        Index.named("any_case").on(ANY_CASE_NAME.column),
        Index.named("raw").on(RAW.column.desc()),
        Index.named("small_large").on(SMALL.column, LARGE.column),
        Index.named("large").on(LARGE.column),
        Index.named("medium").on(MEDIUM.column),
        Index.named("real").on(REAL.column),
        Index.named("typed").on(TYPED.column),
        Index.named("partial").on(MEDIUM.column).where(FLAG.column.eq(true)));
    var scans = new RandomScans(dice, ROWS);
    var mismatches = new Mismatches();
    int accelerated = 0;
    for (int time = 10; time <= RandomScans.LAST_TIMESTAMP; time += 10) {
      writeVersion(time);
      if (time == 20) {
        cluster.majorCompact(table);
      }
      for (int i = 0; i < SCANS / 2; i++) {
        Scan scan = scans.scan();
        Outcome off = run(switchedOff(scan));
        Outcome on = run(scan);
        mismatches.compare(describe(scan), off.rows, on::rows);
        accelerated += on.rowsScanned < off.rowsScanned ? 1 : 0;
      }
    }
    mismatches.assertNone();
    assertThat(accelerated).as("scans that used an index").isGreaterThan(SCANS / 10);
  }

  private static String describe(Scan scan) {
    return scan.getFilter() + (scan.isReversed() ? " reversed " : " ") + scan.toMap(20);
  }

  private void writeVersion(long timestamp) throws IOException {
    Tables.fill(
        cluster,
        table,
        ROWS,
        row -> {
          var put = new Put(RandomScans.key(row), timestamp);
          for (Field<?> field : RandomScans.FIELDS) {
            if (dice.oneIn(2)) {
              put.addColumn(field.family(), field.qualifier(), dice.pick(field.cells));
            }
          }
          return put.addColumn(Tables.D, Bytes.toBytes("other"), Bytes.toBytes(row));
        });
  }

  @Test
  void eligibleScansReadLittleMoreThanTheirRowsUnlessSwitchedOff() throws Exception {
    createOrders();
    Filter lyon = test(CITY, CompareOperator.EQUAL, "city 7");
    Filter minusFive = test(AMOUNT, CompareOperator.EQUAL, -5L);
    List<Filter> eligible =
        List.of(
            lyon,
            minusFive,
            test(CITY, CompareOperator.GREATER, "city 98"),
            // As raw bytes, only -2 and -1 are above -3.
            test(AMOUNT, CompareOperator.GREATER, -3L),
            test(AMOUNT, CompareOperator.LESS, 3L),
            new FilterList(FilterList.Operator.MUST_PASS_ONE, lyon, minusFive),
            new FilterList(lyon, test(AMOUNT, CompareOperator.NOT_EQUAL, 7L)));
    for (Filter filter : eligible) {
      Outcome on = run(new Scan().setFilter(filter));
      Outcome off = run(switchedOff(new Scan().setFilter(filter)));
      assertThat(on.rows).as("%s", filter).isNotEmpty().isEqualTo(off.rows);
      assertThat(on.rowsScanned).as("%s", filter).isLessThan(ROWS / 20);
      assertThat(off.rowsScanned).as("%s", filter).isGreaterThanOrEqualTo(ROWS);
    }

    var descriptor = TableDescriptorBuilder.newBuilder(cluster.admin().getDescriptor(table));
    cluster.admin().modifyTable(descriptor.setValue(ACCELERATE, "false").build());
    assertThat(run(new Scan().setFilter(lyon)).rowsScanned).isGreaterThanOrEqualTo(ROWS);
  }

  /** The writer activates the next row before it deactivates the previous, in one batch. */
  @Test
  void aScanFindsARowIfOneMatchesAtEveryInstant() throws Exception {
    int rowCount = 100;
    table = Tables.create(cluster, KeyLayout.plain(), List.of(Index.named("city").on(CITY)));
    Tables.fill(cluster, table, rowCount, i -> createCityPut(i, i == 0 ? "active" : "idle"));
    Scan scan = new Scan().setFilter(test(CITY, CompareOperator.EQUAL, "active"));
    var step = new AtomicInteger();

    try (Crowd crowd = new Crowd();
        Table writer = cluster.connection().getTable(table)) {
      crowd.repeat(
          "writer",
          () -> {
            int active = step.getAndIncrement();
            writer.put(
                List.of(
                    createCityPut((active + 1) % rowCount, "active"),
                    createCityPut(active % rowCount, "idle")));
          });
      while (step.get() < 500) {
        Outcome outcome = run(scan);
        assertThat(outcome.rows).isNotEmpty();
        assertThat(outcome.rowsScanned).isLessThan(rowCount);
      }
    }
  }

  @Test
  void aScanTurnsToTheIndexOnlyOnceItHasReadAboutAsMuch() throws Exception {
    createOrders();
    Filter many = test(CITY, CompareOperator.GREATER, "city 8");
    Scan whole = new Scan().setFilter(many);
    assertThat(run(whole).rows).isEqualTo(run(switchedOff(whole)).rows);
    assertThat(run(whole).rowsScanned).isBetween(300L, ROWS * 3L / 4);
  }

  private static Put createCityPut(int row, String city) {
    return CITY.addTo(new Put(RandomScans.key(row)), city);
  }

  /** HBase refuses this where it has a second family to load on demand; ours must not count. */
  @Test
  void aReversedFilterScanStillWorksOnATableWithOneFamily() throws Exception {
    table = cluster.uniqueName("one_family");
    cluster.sidekey().createTable(table, KeyLayout.plain(), "d");
    cluster.sidekey().createIndex(table, Index.named("city").on(CITY));
    Tables.fill(
        cluster, table, 4, i -> CITY.addTo(new Put(Bytes.toBytes("r" + i)), "city " + i % 2));
    Scan scan = new Scan().setReversed(true).setFilter(test(CITY, CompareOperator.EQUAL, "city 1"));

    assertThat(Tables.keys(Tables.scan(cluster.connection().getTable(table), scan)))
        .containsExactly("r3", "r1");
  }

  @Test
  void aMapReduceJobGainsWithNoChange(@TempDir Path directory) throws Exception {
    createOrders();
    var configuration = new Configuration(cluster.configuration());
    configuration.set("mapreduce.framework.name", "local");
    configuration.set("mapreduce.cluster.local.dir", directory.resolve("local").toString());
    configuration.setInt("mapreduce.client.completion.pollinterval", 50);
    configuration.set(TableInputFormat.INPUT_TABLE, table.getNameAsString());
    configuration.set(
        TableInputFormat.SCAN,
        TableMapReduceUtil.convertScanToString(
            new Scan().setFilter(test(CITY, CompareOperator.EQUAL, "city 7"))));
    Job job = Job.getInstance(configuration);
    job.setInputFormatClass(TableInputFormat.class);
    job.setOutputFormatClass(NullOutputFormat.class);
    job.setNumReduceTasks(0);

    assertThat(job.waitForCompletion(false)).isTrue();
    assertThat(job.getCounters().findCounter(TaskCounter.MAP_INPUT_RECORDS).getValue())
        .isEqualTo(10);
    assertThat(job.getCounters().findCounter("HBaseCounters", "ROWS_SCANNED").getValue())
        .isBetween(10L, ROWS / 20L);
  }

  private void create(Index... indexes) throws IOException {
    table = Tables.create(cluster, KeyLayout.plain().regions(3), List.of(indexes));
  }

  private void createOrders() throws IOException {
    create(Index.named("city").on(CITY), Index.named("amount").on(AMOUNT));
    Tables.fill(
        cluster,
        table,
        ROWS,
        i -> AMOUNT.addTo(CITY.addTo(new Put(RandomScans.key(i)), "city " + i % 100), i - 500L));
  }

  private static <T> Filter test(Column<T> column, CompareOperator op, T value) {
    var filter =
        new SingleColumnValueFilter(
            Tables.D, Bytes.toBytes(column.qualifier()), op, column.type().toBytes(value));
    filter.setFilterIfMissing(true);
    return filter;
  }

  private static Scan switchedOff(Scan scan) throws IOException {
    return new Scan(scan).setAttribute(ACCELERATE, Bytes.toBytes("false"));
  }

  private Outcome run(Scan scan) throws IOException {
    try (var plain = cluster.connection().getTable(table);
        var scanner = plain.getScanner(new Scan(scan).setScanMetricsEnabled(true))) {
      List<String> rows = Mismatches.texts(scanner);
      return new Outcome(rows, scanner.getScanMetrics().countOfRowsScanned.get());
    }
  }
}
