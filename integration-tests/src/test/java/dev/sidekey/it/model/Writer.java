package dev.sidekey.it.model;

import dev.sidekey.it.Dice;
import dev.sidekey.it.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** Writes through the plain HBase client. A write may fail only where HBase alone would fail it. */
final class Writer {
  private final World world;
  private final Dice dice;
  private final Mutations mutations;

  Writer(World world, Dice dice) {
    this.world = world;
    this.dice = dice;
    this.mutations = new Mutations(dice, world.operations());
  }

  void writeOnce() throws Exception {
    world.writing().readLock().lock();
    try (Table table = world.cluster().connection().getTable(world.table())) {
      switch (dice.between(1, 10)) {
        case 1 -> batch(table);
        case 2 -> rowMutations(table);
        case 3 -> checkAndMutate(table);
        default -> single(table);
      }
    } finally {
      world.writing().readLock().unlock();
    }
    // Leaves most rows alone for as long as a check takes.
    Thread.sleep(dice.between(0, 4));
  }

  private void single(Table table) throws Exception {
    Mutation mutation = mutations.any(mutations.row());
    send(
        "single call",
        List.of(mutation),
        () -> {
          switch (mutation) {
            case Put put -> table.put(put);
            case Delete delete -> table.delete(delete);
            case Increment increment -> table.increment(increment);
            default -> table.append((Append) mutation);
          }
        });
  }

  private void batch(Table table) throws Exception {
    List<byte[]> rows = Stream.generate(mutations::row).limit(dice.between(1, 4)).toList();
    List<Mutation> batch = new ArrayList<>();
    for (int size = dice.between(2, 8); size > 0; size--) {
      byte[] row = dice.pick(rows);
      batch.add(dice.oneIn(4) ? mutations.any(row) : mutations.putOrDelete(row));
    }
    send("batch", batch, () -> table.batch(batch, new Object[batch.size()]));
  }

  private void rowMutations(Table table) throws Exception {
    List<Mutation> parts = ofOneRow(dice.between(2, 3));
    send("RowMutations", parts, () -> table.mutateRow(RowMutations.of(parts)));
  }

  private void checkAndMutate(Table table) throws Exception {
    List<Mutation> parts = ofOneRow(dice.between(1, 2));
    Field<?> field = dice.pick(Schema.FIELDS);
    CheckAndMutate.Builder check = CheckAndMutate.newBuilder(parts.getFirst().getRow());
    if (dice.oneIn(2)) {
      check.ifNotExists(field.family(), field.qualifier());
    } else {
      check.ifEquals(field.family(), field.qualifier(), Vocabulary.BUSY.cell(field, dice));
    }
    send("checkAndMutate", parts, () -> table.checkAndMutate(check.build(RowMutations.of(parts))));
  }

  private List<Mutation> ofOneRow(int count) {
    byte[] row = mutations.row();
    return Stream.generate(() -> mutations.any(row)).limit(count).toList();
  }

  private void send(String kind, List<Mutation> sent, Step call) throws Exception {
    List<String> rows = sent.stream().map(Writer::rowOf).toList();
    long began = System.currentTimeMillis();
    try {
      world.ledger().changing(rows, call);
    } catch (IOException e) {
      if (!isIncrementOfMalformedValue(e)) {
        throw new AssertionError("This " + kind + " failed: " + sent, e);
      }
      world.operations().count("refused by HBase");
    }
    world.operations().count(kind);
    for (Mutation mutation : sent) {
      record(kind, mutation, began, System.currentTimeMillis());
    }
  }

  private void record(String kind, Mutation mutation, long began, long ended) {
    List<Cell> cells = mutation.getFamilyCellMap().values().stream().flatMap(List::stream).toList();
    boolean hasTtl = mutation.getTTL() != Long.MAX_VALUE;
    for (Cell cell : cells) {
      long lifetime =
          CellUtil.matchingFamily(cell, Schema.SESSION.family())
              ? Math.min(Schema.BRIEF.toMillis(), mutation.getTTL())
              : mutation.getTTL();
      if (lifetime != Long.MAX_VALUE) {
        boolean stamped = cell.getTimestamp() != HConstants.LATEST_TIMESTAMP;
        world
            .ledger()
            .expires(
                rowOf(mutation),
                lifetime + (stamped ? cell.getTimestamp() : began),
                lifetime + (stamped ? cell.getTimestamp() : ended) + 1);
      }
    }
    world
        .ledger()
        .remember(
            rowOf(mutation),
            "%s (%d ms) %s %s%s %s"
                .formatted(
                    kind,
                    ended - began,
                    mutation.getClass().getSimpleName(),
                    cells.isEmpty()
                        ? List.of(mutation.getTimestamp())
                        : cells.stream().map(Row::describe).toList(),
                    hasTtl ? " TTL " + mutation.getTTL() : "",
                    mutation.getDurability()));
  }

  private static String rowOf(Mutation mutation) {
    return Bytes.toStringBinary(mutation.getRow());
  }

  private static boolean isIncrementOfMalformedValue(Throwable failure) {
    return failure instanceof RetriesExhaustedWithDetailsException batch
        ? batch.getCauses().stream().allMatch(Writer::isIncrementOfMalformedValue)
        : String.valueOf(failure.getMessage()).contains("Field is not a long");
  }
}
