package dev.sidekey.server.write;

import dev.sidekey.schema.RefusedException;
import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.entry.HistoryCutoff;
import dev.sidekey.server.entry.RecheckEntries;
import dev.sidekey.server.entry.Visible;
import dev.sidekey.server.hbase.Internals;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.server.region.LiveIndex;
import dev.sidekey.server.region.RegionState;
import dev.sidekey.server.region.UnsureRows;
import dev.sidekey.server.store.IndexCursor;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.Cell;
import org.jspecify.annotations.Nullable;

/**
 * Works out the index cells for one mini-batch: for each row, the entries that it should have less
 * those that it has. The rows must be locked, and come in key order.
 */
final class Reindexer implements Closeable {
  /** What a cell takes besides itself: its node in the memstore, and its copy in the WAL. */
  private static final int CELL_OVERHEAD_BYTES = 64;

  private final IndexedRegion region;
  private final List<LiveIndex> indexes;
  private final Writer.Purpose purpose;
  private final boolean duringLoad;
  private final RowHistory history;
  private final long now = Internals.now();
  private final Map<UnsureRows, IndexCursor> cursors = new HashMap<>();
  private final List<Cell> cells = new ArrayList<>();
  private long heapBytes;

  Reindexer(IndexedRegion region, RegionState state, Writer.Purpose purpose) {
    this.region = region;
    this.indexes = state.indexes();
    this.purpose = purpose;
    // Before any data is read: a load that ends later may add files that the cursors do not see.
    this.duringLoad = region.getFileChanges().isAnyRunning();
    this.history =
        new RowHistory(
            region.definitions(),
            family ->
                region
                    .host()
                    .family(family)
                    .at(Long.MAX_VALUE, purpose == Writer.Purpose.FOLLOW_WRITE));
  }

  void add(byte[] row, RowChange change) throws IOException {
    @Nullable Entry[] unsureEntries = new Entry[indexes.size()];
    boolean wasSure = true;
    boolean needsOldValues = false;
    for (int i = 0; i < unsureEntries.length; i++) {
      LiveIndex index = indexes.get(i);
      if ((index.mask() & change.touched) != 0) {
        unsureEntries[i] = findUnsureEntry(index, row);
        needsOldValues |= unsureEntries[i] == null;
        // A slot counts as built while its first column's family is empty, whatever the others
        // hold.
        wasSure &=
            unsureEntries[i] == null
                && index.hasIndexed(row)
                && region.definitions().readsOneFamily(index.mask());
      }
    }
    RowHistory.Row columns =
        history.read(
            row,
            change,
            wasSure
                ? HistoryCutoff.Before.SURE
                : needsOldValues ? HistoryCutoff.Before.UNKNOWN : HistoryCutoff.Before.UNNEEDED,
            now);
    for (int i = 0; i < unsureEntries.length; i++) {
      if ((indexes.get(i).mask() & change.touched) != 0) {
        update(indexes.get(i), row, columns, unsureEntries[i], change.writesNothing());
      }
    }
  }

  /** {@code unsureEntry} is the row's stored mark or recheck list. */
  private void update(
      LiveIndex index,
      byte[] row,
      RowHistory.Row columns,
      @Nullable Entry unsureEntry,
      boolean isUnchanged) {
    List<Visible> after = index.definition().cellsOf(columns.after());
    boolean isSure = Visible.areSure(after);
    // A load may yet change any row that it has marked, and any at all in a slot newer than it.
    boolean awaitsLoad =
        duringLoad && ((unsureEntry != null && unsureEntry.isMark()) || !index.hasIndexed(row));
    boolean needsMark =
        purpose == Writer.Purpose.MARK || awaitsLoad || (!isSure && !index.allowsRechecks());
    List<Entry> expected =
        needsMark
            ? List.of(Entry.mark(row))
            : isSure
                ? index.format().entries(row, after)
                : RecheckEntries.create(index.format(), row, after);
    if (unsureEntry == null) {
      List<Entry> held =
          isUnchanged && isSure && !needsMark
              ? expected
              : index.format().entries(row, index.definition().cellsOf(columns.before()));
      // Above the watermark, only rows that were written lately hold their entries.
      addDifference(index, held, expected, !index.hasIndexed(row));
    } else if (unsureEntry.isMark()) {
      addDifference(index, List.of(unsureEntry), expected, false);
    } else if (!isUnchanged || expected.isEmpty() || !isSame(unsureEntry, expected.get(0))) {
      addDifference(index, unsureEntry.expandRecheckList(), expected, false);
    }
  }

  /** About what the cells so far take on the heap. */
  long getHeapBytes() {
    return heapBytes;
  }

  List<Cell> cells() {
    return cells;
  }

  private void addDifference(
      LiveIndex index, List<Entry> held, List<Entry> expected, boolean mayLack) {
    for (Entry entry : held) {
      if (Collections.binarySearch(expected, entry) < 0) {
        addCell(index, entry.removed());
      }
    }
    for (Entry entry : expected) {
      int position = mayLack ? -1 : Collections.binarySearch(held, entry);
      if (position < 0 || !Arrays.equals(held.get(position).payload(), entry.payload())) {
        index.hints().beforeWrite(entry, index.format());
        addCell(index, entry);
      }
    }
  }

  private void addCell(LiveIndex index, Entry entry) {
    Cell cell = index.slot().looseCell(entry);
    cells.add(cell);
    heapBytes += cell.heapSize() + CELL_OVERHEAD_BYTES;
  }

  private static boolean isSame(Entry a, Entry b) {
    return a.compareTo(b) == 0 && Arrays.equals(a.payload(), b.payload());
  }

  private @Nullable Entry findUnsureEntry(LiveIndex index, byte[] row) throws IOException {
    Entry mark = find(index, index.hints().getMarks(), row);
    return mark != null ? mark : find(index, index.hints().getRecheckLists(), row);
  }

  private @Nullable Entry find(LiveIndex index, UnsureRows rows, byte[] row) throws IOException {
    if (!rows.mayExist()) {
      return null;
    }
    IndexCursor cursor = cursors.get(rows);
    if (cursor == null) {
      cursor = index.slot().open(region.indexFamily().at(Long.MAX_VALUE, true));
      cursors.put(rows, cursor);
    }
    try {
      return cursor.find(rows.getValues(), row);
    } catch (RefusedException damaged) {
      // Damage must not fail the write. Queries meet it too, and fail until the index is rebuilt.
      cursors.remove(rows);
      cursor.close();
      region.reportDamage(index);
      return null;
    }
  }

  @Override
  public void close() {
    history.close();
    cursors.values().forEach(IndexCursor::close);
  }
}
