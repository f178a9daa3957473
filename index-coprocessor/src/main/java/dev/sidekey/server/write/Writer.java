package dev.sidekey.server.write;

import dev.sidekey.catalog.Setting;
import dev.sidekey.server.hbase.Activities;
import dev.sidekey.server.hbase.Activity;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.server.region.RegionState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Computes index cells under row locks and within the server's budget, for clients' writes and for
 * background work alike.
 */
public final class Writer {
  /** About as many as a server has handlers, so that their writes fit the budget together. */
  private static final int WRITES_PER_BUDGET = 32;

  private static final long MAX_TARGET_BYTES = 8 << 20;

  private final IndexedRegion region;
  private final RowLocks locks = new RowLocks();
  private final Activities writes = new Activities();

  /** Why rows are being indexed. */
  public enum Purpose {
    /** A client writes them. */
    FOLLOW_WRITE,
    /** They get the entries that they should have: to build an index, or to settle unsure rows. */
    REINDEX,
    /** They are about to change without a hook, and get marks in place of their entries. */
    MARK
  }

  /** Decides after each row whether a write takes another. */
  @FunctionalInterface
  interface SizeLimit {
    boolean allowsMore(int rowCount, long bytes) throws IOException;
  }

  public Writer(IndexedRegion region) {
    this.region = region;
  }

  /** The writes that may hold row locks. */
  public Activities getWrites() {
    return writes;
  }

  /** Waits until the writes that may have seen an earlier state of the region are visible. */
  public long drain() throws IOException {
    writes.awaitOthers(RowLocks.TIMEOUT_MILLIS);
    return region.host().awaitVisibility();
  }

  /**
   * Indexes or marks {@code rows}, which are sorted and distinct, in the indexes of {@code mask}.
   */
  public void write(Purpose purpose, List<byte[]> rows, long mask, Durability durability)
      throws IOException {
    for (int doneCount = 0; doneCount < rows.size(); ) {
      doneCount += writeFirstRows(purpose, rows.subList(doneCount, rows.size()), mask, durability);
    }
  }

  /** Like {@link #write}, for as many rows as one WAL edit takes. Returns their number. */
  public int writeFirstRows(Purpose purpose, List<byte[]> rows, long mask, Durability durability)
      throws IOException {
    NavigableMap<byte[], RowChange> changes = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    rows.forEach(row -> changes.put(row, new RowChange(mask)));
    region.sync();
    writeSlice(purpose, changes, durability, true);
    return rows.size() - changes.size();
  }

  /** Marks the rows of {@code changes}, and keeps them locked until {@code write} ends. */
  void lockAndMark(Activity write, NavigableMap<byte[], RowChange> changes) throws IOException {
    lockRows(write, changes);
    while (!changes.isEmpty()) {
      writeSlice(Purpose.MARK, changes, Durability.ASYNC_WAL, false);
    }
  }

  /** What the index cells of one WAL edit should take at most. */
  long getTargetBytes() {
    return Math.min(
        MAX_TARGET_BYTES,
        region.host().settings().get(Setting.MAX_WRITE_BYTES) / WRITES_PER_BUDGET);
  }

  void lockRows(Activity write, NavigableMap<byte[], RowChange> changes) throws IOException {
    locks.lock(write, changes.keySet());
  }

  /** The index cells of locked rows. The rows that they cover are removed from {@code changes}. */
  List<Cell> computeCells(
      Activity write, NavigableMap<byte[], RowChange> changes, Purpose purpose, SizeLimit limit)
      throws IOException {
    RegionState state = region.state();
    if (!state.holdsEntries()) {
      changes.clear();
      return List.of();
    }
    WriteBudget budget = new WriteBudget(region.host(), write);
    try (Reindexer reindexer = new Reindexer(region, state, purpose)) {
      int rowCount = 0;
      boolean allowsMore = true;
      while (allowsMore && !changes.isEmpty()) {
        Map.Entry<byte[], RowChange> change = changes.pollFirstEntry();
        reindexer.add(change.getKey(), change.getValue());
        allowsMore = limit.allowsMore(++rowCount, reindexer.getHeapBytes());
        budget.reserve(reindexer.getHeapBytes());
      }
      region.metrics().entriesWritten.increment(reindexer.cells().size());
      return reindexer.cells();
    }
  }

  /** Writes one WAL edit, for the first rows of {@code changes}. */
  private void writeSlice(
      Purpose purpose,
      NavigableMap<byte[], RowChange> changes,
      Durability durability,
      boolean needsLocks)
      throws IOException {
    region.host().getMemStorePressure().checkLimit();
    List<Activity> started = new ArrayList<>(1);
    try {
      region
          .host()
          .getInternalOperations()
          .write(
              () -> {
                Activity write = writes.begin(Activity.Operation.ROW_PROCESSOR);
                started.add(write);
                if (needsLocks) {
                  lockRows(write, changes);
                }
                return computeCells(
                    write, changes, purpose, (rowCount, bytes) -> bytes < getTargetBytes());
              },
              durability);
    } finally {
      started.forEach(Activity::end);
    }
  }
}
