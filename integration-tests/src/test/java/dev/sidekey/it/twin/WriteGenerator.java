package dev.sidekey.it.twin;

import static dev.sidekey.it.twin.TwinSchema.AMOUNT;
import static dev.sidekey.it.twin.TwinSchema.CITY;
import static dev.sidekey.it.twin.TwinSchema.COUNT;
import static dev.sidekey.it.twin.TwinSchema.FIELDS;
import static dev.sidekey.it.twin.TwinSchema.UNINDEXED;
import static dev.sidekey.it.twin.TwinSchema.pickRow;
import static dev.sidekey.it.twin.TwinSchema.pickTimestamp;
import static dev.sidekey.it.twin.TwinSchema.pickValue;

import dev.sidekey.it.Dice;
import dev.sidekey.it.model.Field;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.util.Bytes;

/** Random writes of every kind, valid and invalid, whose effect does not depend on timing. */
record WriteGenerator(Dice dice) {
  private static final long LONG_TTL_MILLIS = Duration.ofDays(200 * 365).toMillis();

  Operation createWrite() throws IOException {
    byte[] row = pickRow(dice);
    return switch (dice.below(10)) {
      case 0, 1 -> createBatch();
      case 2 -> {
        RowMutations mutations = createRowMutations(row);
        yield new Operation(describe(mutations), table -> table.mutateRow(mutations));
      }
      case 3, 4 -> {
        CheckAndMutate conditional = createConditional(row);
        yield new Operation(describe(conditional), table -> table.checkAndMutate(conditional));
      }
      default -> createSingleCall(createMutation(row));
    };
  }

  /** Puts valid cells in all columns of most rows. */
  Operation createLoad() {
    List<Put> puts = new ArrayList<>();
    for (byte[] row : pickDistinctRows(60)) {
      Put put = new Put(row, pickTimestamp(dice));
      FIELDS.forEach(
          field -> put.addColumn(field.family(), field.qualifier(), pickValue(field, dice)));
      puts.add(put);
    }
    return Operation.ofVoid("load " + puts.size() + " rows", table -> table.put(puts));
  }

  private static Operation createSingleCall(Mutation mutation) {
    String description = describe(mutation);
    return switch (mutation) {
      case Put put -> Operation.ofVoid(description, table -> table.put(put));
      case Delete delete -> Operation.ofVoid(description, table -> table.delete(delete));
      case Increment increment -> new Operation(description, table -> table.increment(increment));
      default -> new Operation(description, table -> table.append((Append) mutation));
    };
  }

  /**
   * Two actions of a batch may or may not get the same server timestamp, so a row occurs twice only
   * in puts and deletes with client timestamps.
   */
  private Operation createBatch() throws IOException {
    List<Row> actions = new ArrayList<>();
    for (byte[] row : pickDistinctRows(dice.between(1, 6))) {
      switch (dice.below(6)) {
        case 0 -> actions.add(createRowMutations(row));
        case 1 -> actions.add(createConditional(row));
        case 2 -> actions.addAll(dice.several(2, 3, () -> createTimestampedMutation(row)));
        default -> actions.add(createMutation(row));
      }
    }
    return new Operation(
        "batch " + actions.stream().map(WriteGenerator::describe).toList(),
        table -> {
          Object[] results = new Object[actions.size()];
          try {
            table.batch(actions, results);
          } catch (RetriesExhaustedWithDetailsException e) {
            return List.of(e, results);
          }
          return results;
        });
  }

  private Set<byte[]> pickDistinctRows(int attemptCount) {
    Set<byte[]> rows = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    rows.addAll(dice.several(attemptCount, attemptCount, () -> pickRow(dice)));
    return rows;
  }

  /** An increment or an append reads the clock itself, so the others have client timestamps. */
  private RowMutations createRowMutations(byte[] row) throws IOException {
    List<Mutation> mutations = new ArrayList<>(dice.several(1, 3, () -> createMutation(row)));
    for (Mutation mutation : List.copyOf(mutations)) {
      if (mutation instanceof Increment || mutation instanceof Append) {
        mutations.replaceAll(_ -> createTimestampedMutation(row));
        mutations.set(dice.below(mutations.size()), mutation);
        break;
      }
    }
    // They share a server timestamp; createTimestampedMutation says why that needs a durability.
    mutations.stream()
        .filter(mutation -> mutation.getDurability() == Durability.USE_DEFAULT)
        .forEach(mutation -> mutation.setDurability(Durability.SKIP_WAL));
    return RowMutations.of(mutations);
  }

  private CheckAndMutate createConditional(byte[] row) throws IOException {
    Field<?> field = dice.pick(FIELDS);
    byte[] family = pickFamily(field);
    byte[] value = pickValue(field, dice);
    CompareOperator operator = dice.pick(ReadGenerator.OPERATORS);
    CheckAndMutate.Builder check = CheckAndMutate.newBuilder(row);
    switch (dice.below(4)) {
      case 0 -> check.ifNotExists(family, field.qualifier());
      case 1 ->
          check.ifMatches(new SingleColumnValueFilter(family, field.qualifier(), operator, value));
      default -> check.ifMatches(family, field.qualifier(), operator, value);
    }
    if (dice.oneIn(4)) {
      return check.build(createRowMutations(row));
    }
    return switch (createMutation(row)) {
      case Put put -> check.build(put);
      case Delete delete -> check.build(delete);
      case Increment increment -> check.build(increment);
      case Mutation append -> check.build((Append) append);
    };
  }

  private Mutation createMutation(byte[] row) {
    Mutation mutation =
        switch (dice.below(8)) {
          case 0 -> createIncrement(row);
          case 1 -> createAppend(row);
          case 2 -> createDelete(row, HConstants.LATEST_TIMESTAMP);
          case 3, 4 -> createPut(row, HConstants.LATEST_TIMESTAMP);
          default -> createTimestampedMutation(row);
        };
    if (!(mutation instanceof Delete) && dice.oneIn(6)) {
      mutation.setTTL(LONG_TTL_MILLIS);
    }
    Durability durability = dice.pick(List.of(Durability.values()));
    return durability == Durability.USE_DEFAULT ? mutation : mutation.setDurability(durability);
  }

  private Mutation createTimestampedMutation(byte[] row) {
    long timestamp = pickTimestamp(dice);
    if (dice.oneIn(3)) {
      return createDelete(row, timestamp);
    }
    // HBase gives no sequence id to a put that skips the WAL by the table's default, so an older
    // cell with the same timestamp hides it. An indexed table shows the later write.
    Put put = createPut(row, timestamp).setDurability(Durability.SKIP_WAL);
    // Under a client timestamp, the cells of this TTL have expired when they are written.
    return dice.oneIn(8) ? put.setTTL(1000) : put;
  }

  private Put createPut(byte[] row, long timestamp) {
    Put put = new Put(row, timestamp);
    for (Field<?> field : dice.several(1, 4, () -> dice.pick(FIELDS))) {
      put.addColumn(pickFamily(field), field.qualifier(), pickValue(field, dice));
    }
    return put;
  }

  private Delete createDelete(byte[] row, long timestamp) {
    Field<?> field = dice.pick(FIELDS);
    Delete delete = new Delete(row, timestamp);
    return switch (dice.below(6)) {
      case 0 -> delete;
      case 1 -> delete.addFamily(pickFamily(field));
      case 2 -> delete.addFamilyVersion(pickFamily(field), pickTimestamp(dice));
      case 3 -> delete.addColumns(pickFamily(field), field.qualifier());
      default -> delete.addColumn(pickFamily(field), field.qualifier());
    };
  }

  /** HBase refuses to increment a text column that has a value. */
  private Increment createIncrement(byte[] row) {
    Increment increment = new Increment(row).setReturnResults(!dice.oneIn(4));
    for (Field<?> field :
        dice.several(1, 2, () -> dice.pick(List.of(COUNT, AMOUNT, COUNT, CITY)))) {
      increment.addColumn(pickFamily(field), field.qualifier(), dice.between(-2, 2));
    }
    return increment;
  }

  private Append createAppend(byte[] row) {
    Field<?> field = dice.pick(List.of(CITY, COUNT, UNINDEXED));
    return new Append(row)
        .addColumn(pickFamily(field), field.qualifier(), Bytes.toBytes(dice.pick(List.of("", "s"))))
        .setReturnResults(!dice.oneIn(4));
  }

  private byte[] pickFamily(Field<?> field) {
    return dice.oneIn(60) ? TwinSchema.UNKNOWN_FAMILY : field.family();
  }

  private static String describe(Row action) {
    return switch (action) {
      case RowMutations atomic ->
          "RowMutations " + atomic.getMutations().stream().map(WriteGenerator::describe).toList();
      case CheckAndMutate conditional -> "CheckAndMutate " + describe(conditional.getAction());
      case Mutation mutation ->
          "%s %s %s %s"
              .formatted(
                  mutation.getClass().getSimpleName(),
                  mutation.getDurability(),
                  mutation.getFamilyCellMap().values(),
                  mutation);
      default -> action.toString();
    };
  }
}
