package dev.sidekey.bench.workloads;

import static dev.sidekey.bench.workloads.Stage.drain;

import dev.sidekey.bench.systems.SidekeyStore;
import dev.sidekey.client.Query;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Times Sidekey on data unlike the orders: skewed values, one value for all, long keys, wide rows.
 */
public record ShapeWorkloads(Stage stage) {
  private static final Column<Long> GROUP = Column.int64("d:group");
  private static final Column<Long> SAME = Column.int64("d:same");
  private static final Column<Long> NUMBER = Column.int64("d:n");
  private static final Index BY_GROUP = Index.named("by_group").on(GROUP);
  private static final int LONG_KEY_BYTES = 1000;
  private static final int WIDE_COLUMNS = 200;

  public void run() throws Exception {
    if (!stage.contestants().wants(SidekeyStore.SYSTEM)) {
      return;
    }
    if (stage
        .report()
        .wantsAny(
            List.of(
                "insert-skewed",
                "skewed-and",
                "one-value-count",
                "one-value-page",
                "one-value-sorted-page",
                "one-value-stream"))) {
      skewed(stage.orders().count());
    }
    tens(
        "long-keys",
        stage.orders().count() / 10,
        number ->
            new Put(Bytes.padTail(stage.orders().withRandomKeys().key(number), LONG_KEY_BYTES)));
    tens(
        "wide-rows",
        stage.orders().count() / 100,
        number -> {
          Put put = new Put(Bytes.toBytes(number));
          IntStream.range(0, WIDE_COLUMNS)
              .forEach(column -> Column.int64("d:c" + column).addTo(put, (long) number * column));
          return put;
        });
  }

  /** Group g has one row in 2 to the g + 1, and every row has the same value of another column. */
  private void skewed(int rows) throws Exception {
    TableName name =
        stage.loadTable(
            "insert-skewed",
            rows,
            number ->
                NUMBER.addTo(
                    SAME.addTo(
                        GROUP.addTo(
                            new Put(Bytes.toBytes(number)),
                            (long) Integer.numberOfTrailingZeros(number + 1)),
                        1L),
                    (long) number),
            List.of(BY_GROUP, Index.named("by_same").on(SAME), Index.named("by_n").on(NUMBER)));
    Query all = stage.tables().sidekey().query(name).where(SAME.eq(1L));
    int rare = Math.max(0, Integer.SIZE - Integer.numberOfLeadingZeros(rows) - 5);
    stage.solo(
        "skewed-and",
        1,
        _ -> ((rows >> rare) + 1) / 2,
        _ -> drain(all.where(GROUP.eq((long) rare)).scan()));
    stage.solo("one-value-count", 1, _ -> rows, _ -> all.count());
    stage.solo("one-value-page", 1, _ -> 20, _ -> all.page(20).rows().size());
    stage.solo(
        "one-value-sorted-page",
        1,
        _ -> 20,
        _ -> all.where(NUMBER.isNotNull()).orderBy(NUMBER.desc()).page(20).rows().size());
    stage.solo("one-value-stream", 1, _ -> rows, _ -> drain(all.scan()));
    stage.tables().drop(name);
  }

  /** Finds groups of ten rows. */
  private void tens(String shape, int rows, IntFunction<Put> rowOf) throws Exception {
    if (stage.report().wantsAny(List.of("insert-" + shape, shape + "-10"))) {
      int groups = Math.max(1, rows / 10);
      TableName name =
          stage.loadTable(
              "insert-" + shape,
              10 * groups,
              number -> GROUP.addTo(rowOf.apply(number), (long) number % groups),
              List.of(BY_GROUP));
      Query query = stage.tables().sidekey().query(name);
      stage.solo(
          shape + "-10",
          groups,
          _ -> 10,
          group -> drain(query.where(GROUP.eq((long) group)).scan()));
      stage.tables().drop(name);
    }
  }
}
