package dev.sidekey.server.admin;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteSink;
import dev.sidekey.bytes.ByteSource;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.schema.RowValues;
import dev.sidekey.server.call.Assignment;
import dev.sidekey.server.call.Call;
import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.entry.Visible;
import dev.sidekey.server.hbase.Internals;
import dev.sidekey.server.hbase.Snapshot;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.server.region.LiveIndex;
import dev.sidekey.server.store.IndexCursor;
import dev.sidekey.server.write.RowHistory;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.Messages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Compares one index with one region's data, at one snapshot per call: first each row against its
 * entries, then each entry against its row. Marked and unindexed rows have nothing to compare.
 *
 * <p>A position is 0 and a row, or 1 and an entry's values and row.
 */
final class Verifier {
  private static final int BATCH = 5000;
  private static final int MAX_BATCH_WEIGHT = 16 << 20;
  private static final int MAX_EXAMPLES = 20;

  /**
   * Both sides are judged this far ahead, since a compaction may drop what expires during the call.
   */
  private static final long LOOK_AHEAD_MILLIS = 5000;

  private final Call call;
  private final Assignment assignment;
  private final IndexedRegion region;
  private final LiveIndex index;
  private final boolean namesRows;
  private final Calls.Findings.Builder findings = Calls.Findings.newBuilder();
  private long time;
  private boolean hasMarks;

  enum Kind {
    MISSING,
    STALE,
    DAMAGED,
    UNDECODABLE
  }

  Verifier(Call call, Assignment assignment, LiveIndex index, boolean namesRows) {
    this.call = call;
    this.assignment = assignment;
    this.region = assignment.region();
    this.index = index;
    this.namesRows = namesRows;
  }

  Calls.Findings verify(byte[] start) throws IOException {
    long loads = region.getFileChanges().admitted();
    byte[] position = start.length == 0 ? new byte[1] : start;
    try {
      do {
        call.checkpoint(region.host());
        position = verifyBatch(position);
      } while (position != null && !call.isSliceOver());
    } catch (RefusedException refusal) {
      if (refusal.reason() != RefusedException.Reason.DAMAGED) {
        throw refusal;
      }
      report(Kind.DAMAGED, assignment.keys().from());
      position = null;
    }
    region.getRowProcessors().awaitOthers(LOOK_AHEAD_MILLIS);
    if (!region.state().isCurrent(index) || region.getFileChanges().admitted() != loads) {
      throw new NotServingRegionException(region.host() + " changed during verification");
    }
    return (position == null ? findings : findings.setResume(Messages.wrap(position))).build();
  }

  private byte @Nullable [] verifyBatch(byte[] position) throws IOException {
    try (Snapshot snapshot = region.host().snapshot();
        IndexCursor entries =
            index.slot().open(region.indexFamily().at(snapshot.readPoint(), false));
        RowHistory rows =
            new RowHistory(
                region.definitions(),
                family -> region.host().family(family).at(snapshot.readPoint(), false))) {
      time = Internals.now() + LOOK_AHEAD_MILLIS;
      entries.seek(IndexCursor.MARKS);
      hasMarks = entries.next() != null;
      if (position[0] == 0) {
        return checkRows(Arrays.copyOfRange(position, 1, position.length), rows, entries);
      }
      Entry from = entryAt(position);
      return checkEntries(from.values(), from.row(), rows, entries);
    }
  }

  private byte[] checkRows(byte[] from, RowHistory history, IndexCursor entries)
      throws IOException {
    ByteRange keys = assignment.keys().intersect(new ByteRange(from, Entry.PLAIN));
    List<byte[]> rows = keys == null ? List.of() : history.firstRows(keys, index.mask(), BATCH + 1);
    List<Entry> expected = new ArrayList<>();
    int weight = 0;
    int done = 0;
    for (; done < Math.min(BATCH, rows.size()) && weight < MAX_BATCH_WEIGHT; done++) {
      byte[] row = rows.get(done);
      List<Visible> columns = columnsOf(history, row);
      checkDecoding(row, columns);
      if (index.hasIndexed(row) && !isMarked(entries, row)) {
        for (Entry entry : entriesOf(row, columns)) {
          expected.add(entry);
          weight += entry.weight();
        }
      }
    }
    Collections.sort(expected);
    for (Entry entry : expected) {
      Entry stored = entries.find(entry.values(), entry.row());
      if (stored == null || !stored.holdsAt(time)) {
        report(Kind.MISSING, entry.row());
      }
    }
    return done < rows.size()
        ? Bytes.add(new byte[1], rows.get(done))
        : entryPosition(IndexCursor.ALL_VALUES.from(), Entry.PLAIN);
  }

  private byte @Nullable [] checkEntries(
      byte[] values, byte[] firstRow, RowHistory history, IndexCursor entries) throws IOException {
    List<Entry> batch = new ArrayList<>();
    entries.seek(new ByteRange(values, IndexCursor.ALL_VALUES.to()), firstRow);
    Entry next = entries.next();
    for (int weight = 0;
        next != null && batch.size() < BATCH && weight < MAX_BATCH_WEIGHT;
        next = entries.next()) {
      if (assignment.keys().contains(next.row()) && next.holdsAt(time)) {
        batch.add(next);
        weight += next.weight();
      }
    }
    batch.sort((a, b) -> Arrays.compareUnsigned(a.row(), b.row()));
    byte[] row = null;
    List<Entry> expected = List.of();
    for (Entry stored : batch) {
      if (!Arrays.equals(row, stored.row())) {
        row = stored.row();
        Entry recheckList = stored.isRecheck() ? entries.find(Entry.RECHECK_LIST, row) : null;
        expected =
            isMarked(entries, row)
                ? List.of()
                : recheckList != null
                    ? recheckList.expandRecheckList()
                    : index.format().entries(row, columnsOf(history, row));
      }
      int place = Collections.binarySearch(expected, stored);
      if (place < 0 || (stored.isExact() && !agree(stored, expected.get(place)))) {
        report(Kind.STALE, stored.row());
      }
    }
    findings.setEntriesChecked(findings.getEntriesChecked() + batch.size());
    return next == null ? null : entryPosition(next.values(), next.row());
  }

  private boolean agree(Entry stored, Entry expected) {
    return stored.details().until() == expected.details().until()
        && Arrays.equals(stored.details().covered(), expected.details().covered());
  }

  private List<Visible> columnsOf(RowHistory history, byte[] row) throws IOException {
    return index.definition().cellsOf(history.read(row, index.mask(), time));
  }

  private List<Entry> entriesOf(byte[] row, List<Visible> columns) {
    return index.format().entries(row, columns).stream()
        .filter(entry -> entry.holdsAt(time))
        .toList();
  }

  private boolean isMarked(IndexCursor entries, byte[] row) throws IOException {
    return hasMarks && entries.find(Entry.MARK, row) != null;
  }

  private void checkDecoding(byte[] row, List<Visible> columns) {
    List<Cell> cells = columns.stream().map(Visible::cell).filter(Objects::nonNull).toList();
    findings.setRowsChecked(findings.getRowsChecked() + (cells.isEmpty() ? 0 : 1));
    for (Column<?> column : index.format().keyColumns()) {
      Cell cell = RowValues.cellOf(column, cells);
      if (cell != null && column.isUndecodable(CellUtil.cloneValue(cell))) {
        report(Kind.UNDECODABLE, row);
        return;
      }
    }
  }

  private void report(Kind kind, byte[] row) {
    long count = findings.getCountsOrDefault(kind.name(), 0) + 1;
    findings.putCounts(kind.name(), count);
    if (namesRows && count <= MAX_EXAMPLES) {
      findings.addExamples(
          Calls.Findings.Finding.newBuilder().setKind(kind.name()).setRow(Messages.wrap(row)));
    }
  }

  private static Entry entryAt(byte[] position) {
    try {
      ByteSource key = new ByteSource(position, 1);
      return new Entry(key.string(), key.string(), Entry.PLAIN);
    } catch (IndexOutOfBoundsException | ArithmeticException malformed) {
      throw new IllegalArgumentException("The position to verify from is damaged", malformed);
    }
  }

  private static byte[] entryPosition(byte[] values, byte[] row) {
    return new ByteSink().varint(1).string(values).string(row).toArray();
  }
}
