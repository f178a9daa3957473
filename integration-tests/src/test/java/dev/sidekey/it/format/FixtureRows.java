package dev.sidekey.it.format;

import static dev.sidekey.it.format.FixtureSchema.AMOUNT;
import static dev.sidekey.it.format.FixtureSchema.CITY;
import static dev.sidekey.it.format.FixtureSchema.COLOR;
import static dev.sidekey.it.format.FixtureSchema.NAME;
import static dev.sidekey.it.format.FixtureSchema.NOTE;
import static dev.sidekey.it.format.FixtureSchema.TAGS;
import static java.util.stream.Collectors.joining;

import dev.sidekey.it.model.Field;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The fixture's mutations. A revision is one round of writes; its cells have a fixed timestamp in
 * the past, so that no result depends on the clock.
 */
final class FixtureRows {
  static final int ROW_COUNT = 700;

  /** The fixture holds revisions 0 to this one, which is only in the WAL. */
  static final int LAST_REVISION = 3;

  /** Longer than the 256 bytes that an entry stores of a value. */
  static final String LONG_NOTE = "note " + "long ".repeat(60);

  /** Has more array elements than a row may have entries, so no compaction clears its marker. */
  static final String OVERSIZED_ROW = "r0350-oversized";

  private static final long FIRST_TIMESTAMP = 1_700_000_000_000L;
  private static final long CELL_TTL_MILLIS = Duration.ofDays(500 * 365).toMillis();
  private static final List<String> CITIES = List.of("Lyon", "Évry", "Oslo", "a\0b", "", "北京");
  private static final List<String> NAMES = List.of("Ada", "ADA", "Émile", "émile", "Grace");
  private static final List<String> COLORS = List.of("red", "green", "teal");

  private FixtureRows() {}

  /** The row whose put in {@code revision} is hidden by an earlier delete marker. */
  static String getHiddenPutRow(int revision) {
    return formatKey(100 * revision) + "-hidden";
  }

  /** The row of revision 0 that {@code revision} updates with a cell TTL. */
  static String getTtlUpdateRow(int revision) {
    return formatKey(200 * revision) + "-ttl";
  }

  /** Writes revision 0, which inserts all rows. */
  static void insertRows(Table table) throws IOException, InterruptedException {
    List<Mutation> batch = new ArrayList<>();
    for (int row = 0; row < ROW_COUNT; row++) {
      Put put = createPut(formatKey(row), row, 0);
      // The entries of such a row have a validity interval.
      batch.add(row % 50 == 7 ? put.setTTL(CELL_TTL_MILLIS) : put);
    }
    for (int revision = 1; revision <= LAST_REVISION; revision++) {
      batch.add(createPut(getTtlUpdateRow(revision), revision, 0));
    }
    Put oversized = new Put(Bytes.toBytes(OVERSIZED_ROW), getTimestamp(0));
    addCell(oversized, TAGS, formatTags(IntStream.rangeClosed(0, 1000)));
    batch.add(oversized);
    table.batch(batch, new Object[batch.size()]);
  }

  /** Updates, deletes and inserts rows in every region, and makes two rows unsure. */
  static void reviseRows(Table table, int revision) throws IOException, InterruptedException {
    long timestamp = getTimestamp(revision);
    List<Mutation> batch = new ArrayList<>();
    // The strides differ, so that some rows change in several revisions.
    for (int row = revision; row < ROW_COUNT; row += 14 + revision) {
      byte[] key = Bytes.toBytes(formatKey(row));
      batch.add(
          switch (batch.size() % 5) {
            case 0 -> new Delete(key, timestamp);
            case 1 -> new Delete(key).addColumns(AMOUNT.family(), AMOUNT.qualifier(), timestamp);
            case 2 -> createPut(formatKey(row) + "-" + revision, row, revision);
            default -> createPut(formatKey(row), row, revision);
          });
    }
    batch.add(new Delete(Bytes.toBytes(getHiddenPutRow(revision)), timestamp + 1));
    table.batch(batch, new Object[batch.size()]);
    table.put(createPut(getHiddenPutRow(revision), 0, revision));
    table.put(createPut(getTtlUpdateRow(revision), 0, revision).setTTL(CELL_TTL_MILLIS));
  }

  private static Put createPut(String key, int row, int revision) {
    int variant = row + 11 * revision;
    Put put = new Put(Bytes.toBytes(key), getTimestamp(revision));
    addCell(put, CITY, CITIES.get(variant % CITIES.size()));
    addCell(put, NAME, NAMES.get(variant % NAMES.size()));
    addCell(put, TAGS, formatTags(IntStream.of(variant % 4, 4 + variant % 3)));
    addCell(
        put,
        COLOR,
        "{\"style\":{\"color\":\"%s\"}}".formatted(COLORS.get(variant % COLORS.size())));
    if (variant % 9 != 0) {
      addCell(put, NOTE, variant % 40 == 1 ? LONG_NOTE : "note " + variant % 17);
    }
    byte[] amount = variant % 61 == 60 ? new byte[3] : AMOUNT.encode(variant * 37L % 101 - 50);
    put.addColumn(AMOUNT.family(), AMOUNT.qualifier(), amount);
    if (row % 7 == 0) {
      for (FixtureSchema.SampledField<?> sampled : FixtureSchema.SAMPLED_FIELDS) {
        Field<?> field = sampled.field();
        put.addColumn(field.family(), field.qualifier(), sampled.encodeSample(variant));
      }
    }
    return put;
  }

  private static void addCell(Put put, Field<String> field, String text) {
    put.addColumn(field.family(), field.qualifier(), Bytes.toBytes(text));
  }

  private static String formatTags(IntStream numbers) {
    return numbers.mapToObj(number -> "\"tag" + number + '"').collect(joining(",", "[", "]"));
  }

  private static String formatKey(int row) {
    return "r%04d".formatted(row);
  }

  private static long getTimestamp(int revision) {
    return FIRST_TIMESTAMP + 1000L * revision;
  }
}
