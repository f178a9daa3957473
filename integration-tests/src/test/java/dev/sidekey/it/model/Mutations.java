package dev.sidekey.it.model;

import static dev.sidekey.it.model.Schema.AMOUNT;
import static dev.sidekey.it.model.Schema.CITY;
import static dev.sidekey.it.model.Schema.NAME;
import static dev.sidekey.it.model.Schema.RANK;
import static org.apache.hadoop.hbase.HConstants.LATEST_TIMESTAMP;

import dev.sidekey.it.Dice;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;

/** Makes random mutations of every kind, and counts them. */
record Mutations(Dice dice, Totals totals) {
  /** Client timestamps are multiples of this, so that they clash. */
  private static final long TICK_MILLIS = 1000;

  private static final int CONTENDED_ROWS = 6;

  /** A row keeps to one habit. If all were wild, all would be unsure and no entry be read. */
  private enum Habit {
    SERVER_TIME,
    CLIENT_TIME,
    WILD;

    static Habit of(byte[] row) {
      return values()[Math.floorMod(Arrays.hashCode(row) / 3 + row.length, values().length)];
    }
  }

  /** A third of all writes go to a few rows, which change with time so that their end is judged. */
  byte[] row() {
    int rows = Schema.BUSY_ROWS.size();
    long contended = System.currentTimeMillis() / 250 * CONTENDED_ROWS;
    return dice.oneIn(3)
        ? Schema.BUSY_ROWS.get((int) ((contended + dice.between(1, CONTENDED_ROWS)) % rows))
        : dice.pick(Schema.BUSY_ROWS);
  }

  Mutation any(byte[] row) {
    return switch (dice.between(1, 8)) {
      case 1 -> increment(row);
      case 2 -> append(row);
      default -> putOrDelete(row);
    };
  }

  Mutation putOrDelete(byte[] row) {
    return dice.oneIn(4) ? delete(row) : put(row);
  }

  long clientTime() {
    return (System.currentTimeMillis() / TICK_MILLIS + dice.between(-3, 1)) * TICK_MILLIS;
  }

  private Mutation put(byte[] row) {
    Put put = new Put(row);
    long shared = timestamp(row);
    if (dice.oneIn(4)) {
      Schema.FIELDS.forEach(field -> add(put, field, shared));
    } else {
      for (int cells = dice.between(1, 3); cells > 0; cells--) {
        add(put, dice.pick(Schema.FIELDS), dice.oneIn(3) ? timestamp(row) : shared);
      }
    }
    return finished("put", withLifetime(put));
  }

  private void add(Put put, Field<?> field, long timestamp) {
    put.addColumn(field.family(), field.qualifier(), timestamp, Vocabulary.BUSY.cell(field, dice));
  }

  private Mutation delete(byte[] row) {
    Field<?> field = dice.pick(Schema.FIELDS);
    byte[] family = field.family();
    byte[] qualifier = field.qualifier();
    long upTo = timestamp(row);
    Delete delete = new Delete(row);
    return switch (dice.between(1, Habit.of(row) == Habit.SERVER_TIME ? 3 : 6)) {
      case 1 -> finished("delete row", new Delete(row, upTo));
      case 2 -> finished("delete family", delete.addFamily(family, upTo));
      case 3 -> finished("delete column", delete.addColumns(family, qualifier, upTo));
      case 4 -> finished("delete latest version", delete.addColumn(family, qualifier));
      case 5 -> finished("delete version", delete.addColumn(family, qualifier, clientTime()));
      default -> finished("delete family version", delete.addFamilyVersion(family, clientTime()));
    };
  }

  private Mutation increment(byte[] row) {
    Increment increment = new Increment(row);
    for (Field<Long> field : dice.pick(List.of(List.of(RANK), List.of(RANK, AMOUNT)))) {
      increment.addColumn(field.family(), field.qualifier(), dice.between(-2, 2));
    }
    return finished("increment", withLifetime(increment.setReturnResults(dice.oneIn(2))));
  }

  private Mutation append(byte[] row) {
    Field<String> field = dice.pick(List.of(CITY, NAME));
    byte[] suffix = Bytes.toBytes(dice.pick(List.of("b", "\0", "")));
    return finished(
        "append",
        withLifetime(new Append(row).addColumn(field.family(), field.qualifier(), suffix)));
  }

  private long timestamp(byte[] row) {
    return switch (Habit.of(row)) {
      case SERVER_TIME -> LATEST_TIMESTAMP;
      case CLIENT_TIME -> clientTime();
      case WILD -> {
        if (dice.oneIn(200)) {
          yield clientTime() + Duration.ofHours(1).toMillis();
        }
        yield dice.oneIn(10) ? dice.between(0, 2) : dice.oneIn(2) ? clientTime() : LATEST_TIMESTAMP;
      }
    };
  }

  private Mutation withLifetime(Mutation mutation) {
    if (Habit.of(mutation.getRow()) == Habit.WILD && dice.oneIn(4)) {
      totals.count("with TTL");
      mutation.setTTL(dice.between(1, 3000));
    }
    return mutation;
  }

  private Mutation finished(String kind, Mutation mutation) {
    totals.count(kind);
    if (dice.oneIn(10)) {
      totals.count("with SKIP_WAL");
      mutation.setDurability(Durability.SKIP_WAL);
    }
    return mutation;
  }
}
