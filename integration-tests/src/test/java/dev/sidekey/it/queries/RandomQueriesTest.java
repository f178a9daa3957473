package dev.sidekey.it.queries;

import static dev.sidekey.it.queries.Fields.AGE;
import static dev.sidekey.it.queries.Fields.ANY_CASE_NAME;
import static dev.sidekey.it.queries.Fields.CITY;
import static dev.sidekey.it.queries.Fields.DAY;
import static dev.sidekey.it.queries.Fields.EXACT;
import static dev.sidekey.it.queries.Fields.FLAG;
import static dev.sidekey.it.queries.Fields.LARGE;
import static dev.sidekey.it.queries.Fields.MEDIUM;
import static dev.sidekey.it.queries.Fields.MILLIS;
import static dev.sidekey.it.queries.Fields.MOMENT;
import static dev.sidekey.it.queries.Fields.NAME;
import static dev.sidekey.it.queries.Fields.RAW;
import static dev.sidekey.it.queries.Fields.REAL;
import static dev.sidekey.it.queries.Fields.SINGLE;
import static dev.sidekey.it.queries.Fields.SMALL;
import static dev.sidekey.it.queries.Fields.TAGS;
import static dev.sidekey.it.queries.Fields.TYPED;

import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Dice;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

/** Random queries against an oracle that reads the whole table and shares no logic with them. */
@ClusterTest
class RandomQueriesTest {
  private static final int ROWS = 1200;
  private static final int CHANGES = 500;
  private static final int QUESTIONS = Integer.getInteger("questions", 60);
  private static final List<Index> INDEXES =
      List.of(
          Index.named("name").on(NAME.column),
          Index.named("any_case").on(ANY_CASE_NAME.column, MEDIUM.column.desc()),
          Index.named("raw").on(RAW.column.desc()),
          Index.named("small_large").on(SMALL.column, LARGE.column.desc()),
          Index.named("large").on(LARGE.column),
          Index.named("covering").on(MEDIUM.column).include(NAME.column, EXACT.column),
          Index.named("single").on(SINGLE.column),
          Index.named("real").on(REAL.column.desc()),
          Index.named("exact").on(EXACT.column),
          Index.named("typed").on(TYPED.column.desc(), RAW.column),
          Index.named("three").on(FLAG.column, NAME.column.desc(), MOMENT.column),
          Index.named("millis").on(MILLIS.column),
          Index.named("partial").on(DAY.column).where(Question.FLAGGED.condition()),
          Index.named("moment").on(MOMENT.column),
          Index.named("city_age").on(CITY.column, AGE.column),
          Index.named("tags").on(TAGS.column),
          Index.named("tags_day").on(TAGS.column, DAY.column.desc()).include(SMALL.column));

  private final Dice dice = new Dice();
  private final Cluster cluster;
  private TableName table;

  RandomQueriesTest(Cluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void answersAreThoseOfTheOracleHoweverEntriesAreStored() throws Exception {
    Examiner examiner = create(4, INDEXES);
    Tables.fill(cluster, table, ROWS, row -> put(row, Fields.ALL));
    examiner.ask("loose", QUESTIONS);
    cluster.majorCompact(table);
    examiner.ask("packed", QUESTIONS);
    change(ROWS, Fields.ALL);
    examiner.ask("mixed", QUESTIONS);
    cluster.split(table, new byte[] {0x60});
    change(ROWS, Fields.ALL);
    examiner.ask("split", QUESTIONS);
    examiner.assertAllRight();
  }

  /** With this many, regions switch to scanning, sort in several passes and give up counting. */
  @Test
  void answersAreThoseOfTheOracleWhenThousandsOfRowsMatch() throws Exception {
    int rows = 20 * ROWS;
    List<Field<?>> fields = List.of(SMALL, MEDIUM, LARGE, DAY, FLAG);
    Examiner examiner =
        create(
            2,
            List.of(
                Index.named("small_large").on(SMALL.column, LARGE.column.desc()),
                Index.named("covering").on(MEDIUM.column).include(DAY.column),
                Index.named("flag").on(FLAG.column)));
    Tables.fill(cluster, table, rows, row -> put(row, fields));
    cluster.majorCompact(table);
    change(rows, fields);
    examiner.ask("dense", QUESTIONS / 3);
    examiner.assertAllRight();
  }

  private Examiner create(int regions, List<Index> indexes) throws IOException {
    table = Tables.create(cluster, KeyLayout.hash().regions(regions), indexes);
    return new Examiner(cluster, table, indexes, dice);
  }

  private Put put(int row, List<Field<?>> fields) {
    var put = new Put(key(row)).addColumn(Tables.D, Bytes.toBytes("other"), Bytes.toBytes(row));
    for (Field<?> field : fields) {
      if (!dice.oneIn(6) && !put.has(field.family(), field.qualifier())) {
        put.addColumn(field.family(), field.qualifier(), dice.pick(field.cells));
      }
    }
    return put;
  }

  /** Leaves some changes in a file and some in memory. */
  private void change(int rows, List<Field<?>> fields) throws IOException {
    try (var writer = cluster.sidekey().bufferedMutator(table)) {
      for (int i = 0; i < CHANGES; i++) {
        writer.mutate(changeOf(dice.below(rows + rows / 10), fields));
        if (i == CHANGES / 2) {
          writer.flush();
          cluster.flush(table);
        }
      }
    }
  }

  /** A TTL never runs out here, but it gives entries windows and rows unsure marks. */
  private Mutation changeOf(int row, List<Field<?>> fields) {
    Field<?> field = dice.pick(fields);
    Put put = put(row, fields.stream().filter(_ -> dice.oneIn(3)).toList());
    return switch (dice.below(8)) {
      case 0 -> new Delete(key(row));
      case 1 -> new Delete(key(row)).addColumns(field.family(), field.qualifier());
      case 2 -> new Delete(key(row)).addColumn(field.family(), field.qualifier());
      case 3, 4 -> put.setTTL(Duration.ofDays(1).toMillis());
      default -> put;
    };
  }

  private static byte[] key(int row) {
    return Bytes.toBytes("r" + row);
  }
}
