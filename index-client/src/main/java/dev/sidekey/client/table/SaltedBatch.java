package dev.sidekey.client.table;

import dev.sidekey.schema.KeyLayout;
import dev.sidekey.schema.RefusedException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Gets, puts and deletes on a randomly salted table, keeping each row in one bucket. Gets and
 * deletes go to every bucket. A put goes to the bucket that has its row, or else to any.
 *
 * <p>No lock covers all buckets, so two writers may create one row in two. Each therefore looks
 * again after it has written, and at least one of them sees the other and fails.
 */
final class SaltedBatch {
  private final Table stored;
  private final KeyLayout layout;
  private final List<? extends Row> actions;
  private final NavigableSet<byte[]> putKeys = new TreeSet<>(Bytes.BYTES_COMPARATOR);

  /** For each action a Result or a failure; null until known. */
  private final Object[] outcomes;

  private SaltedBatch(Table stored, KeyLayout layout, List<? extends Row> actions)
      throws RefusedException {
    this.stored = stored;
    this.layout = layout;
    this.actions = actions;
    this.outcomes = new Object[actions.size()];
    for (Row action : actions) {
      check(action);
      if (action instanceof Put) {
        putKeys.add(action.getRow());
      }
    }
  }

  /** Only bad input is thrown, before anything is sent. Other failures are in the outcomes. */
  static SaltedBatch run(Table stored, KeyLayout layout, List<? extends Row> actions)
      throws RefusedException {
    SaltedBatch batch = new SaltedBatch(stored, layout, actions);
    try {
      batch.send(batch.findRowsOfPuts());
      batch.findRowsOfPuts();
    } catch (IOException e) {
      batch.failUnconfirmed(e);
    }
    return batch;
  }

  /** Throws if the action is one that a batch would not take. */
  static void check(Row action) throws RefusedException {
    if (action instanceof Get get) {
      Refusals.checkForOneRow(get.getFilter());
    } else if (action instanceof Put put) {
      if (put.isEmpty()) {
        throw new IllegalArgumentException("No columns to insert");
      }
    } else if (!(action instanceof Delete)) {
      throw notAtomic(action);
    }
    if (action.getRow().length >= Short.MAX_VALUE) {
      throw new IllegalArgumentException("A key must leave one byte of 32,767 for its bucket");
    }
  }

  static RefusedException notAtomic(Row action) {
    return Refusals.of(
        action.getClass().getSimpleName(),
        "under random-salt a row may be in any bucket, and no lock covers them all."
            + " The layout hash allows it");
  }

  Object[] outcomes() {
    return outcomes;
  }

  /** Reports the failed actions as HBase's own batch would. */
  void throwFailures() throws RetriesExhaustedWithDetailsException {
    List<Throwable> causes = new ArrayList<>();
    List<Row> failed = new ArrayList<>();
    for (int i = 0; i < outcomes.length; i++) {
      if (outcomes[i] instanceof Throwable cause) {
        causes.add(cause);
        failed.add(actions.get(i));
      }
    }
    if (!failed.isEmpty()) {
      throw new RetriesExhaustedWithDetailsException(
          causes, failed, Collections.nCopies(failed.size(), "those of any bucket"));
    }
  }

  /** The stored keys of those that exist. The puts of a row that has several fail. */
  private Map<byte[], byte[]> findRowsOfPuts() throws IOException {
    Map<byte[], List<byte[]>> found = new SaltFinder(stored, layout).find(putKeys);
    for (int i = 0; i < outcomes.length; i++) {
      byte[] key = actions.get(i).getRow();
      if (actions.get(i) instanceof Put && found.getOrDefault(key, List.of()).size() > 1) {
        outcomes[i] = Refusals.storedTwice(key);
      }
    }
    Map<byte[], byte[]> homes = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    found.forEach((key, rows) -> homes.put(key, rows.get(0)));
    return homes;
  }

  private void send(Map<byte[], byte[]> homes) throws IOException {
    List<Row> copies = new ArrayList<>();
    int[] firstCopy = new int[outcomes.length + 1];
    for (int i = 0; i < outcomes.length; i++) {
      if (outcomes[i] == null) {
        for (byte[] row : destinations(actions.get(i), homes)) {
          copies.add(new Rekeyer(key -> row).operation(actions.get(i)));
        }
      }
      firstCopy[i + 1] = copies.size();
    }
    Object[] answers = new Object[copies.size()];
    try {
      stored.batch(copies, answers);
    } catch (RetriesExhaustedWithDetailsException e) {
      Arrays.setAll(answers, i -> answers[i] == null ? e : answers[i]);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for HBase");
    }
    for (int i = 0; i < outcomes.length; i++) {
      if (outcomes[i] == null) {
        outcomes[i] =
            combine(actions.get(i), Arrays.copyOfRange(answers, firstCopy[i], firstCopy[i + 1]));
      }
    }
  }

  private List<byte[]> destinations(Row action, Map<byte[], byte[]> homes) {
    return action instanceof Put
        ? List.of(homes.computeIfAbsent(action.getRow(), layout::storedKey))
        : IntStream.range(0, layout.bucketCount())
            .mapToObj(bucket -> KeyLayout.inBucket(bucket, action.getRow()))
            .toList();
  }

  private Object combine(Row action, Object[] answers) {
    Result row = null;
    for (Object answer : answers) {
      if (!(answer instanceof Result result)) {
        return answer;
      }
      if (!result.isEmpty() || Boolean.TRUE.equals(result.getExists())) {
        if (row != null) {
          return Refusals.storedTwice(action.getRow());
        }
        row = result;
      }
    }
    return row == null ? answers[0] : new Rekeyer(layout::applicationKey).result(row);
  }

  /** A put is confirmed only by the look that follows it. */
  private void failUnconfirmed(IOException failure) {
    for (int i = 0; i < outcomes.length; i++) {
      if (outcomes[i] == null || (actions.get(i) instanceof Put && outcomes[i] instanceof Result)) {
        outcomes[i] = failure;
      }
    }
  }
}
