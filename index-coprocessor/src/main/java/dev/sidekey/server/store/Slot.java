package dev.sidekey.server.store;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.SortableNumbers;
import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.hbase.CellSource;
import dev.sidekey.server.hbase.RowsInFile;
import dev.sidekey.server.pack.Pack;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Where one index's entries lie in one region. This is a stored format.
 *
 * <pre>
 *          row                                      qualifier       value
 * loose    anchor, slot number, 0, values           row key         payload
 * packed   anchor, slot number, 1, last's values    last's row key  {@link dev.sidekey.server.pack.Pack}
 * </pre>
 *
 * <p>Writes go to the loose run, always as puts: a removal is an absent entry. Compactions merge it
 * into the packed run. After a split, the parent's two runs lie beneath both until the first
 * compaction.
 */
public final class Slot {
  private static final byte LOOSE = 0;
  private static final byte PACKED = 1;

  private final ByteRange regionKeys;
  private final byte[] loose;
  private final byte[] packed;
  private final byte[] parentAnchor;
  private final int number;
  private final RowsInFile looseInOldestFile;

  /** {@code parentAnchor} is empty unless the entries were inherited. */
  public Slot(ByteRange regionKeys, byte[] anchor, byte[] parentAnchor, int number) {
    this.regionKeys = regionKeys;
    this.parentAnchor = parentAnchor;
    this.number = number;
    this.loose = prefix(anchor, number, LOOSE);
    this.packed = prefix(anchor, number, PACKED);
    this.looseInOldestFile = new RowsInFile(ByteRange.startingWith(loose));
  }

  public int number() {
    return number;
  }

  public Cell looseCell(Entry entry) {
    return Keyspace.cell(Bytes.add(loose, entry.values()), entry.row(), entry.payload());
  }

  Cell packCell(List<Entry> sorted) {
    Entry last = sorted.get(sorted.size() - 1);
    return Keyspace.cell(Bytes.add(packed, last.values()), last.row(), Pack.encode(sorted));
  }

  ByteRange looseRows() {
    return ByteRange.startingWith(loose);
  }

  public IndexCursor open(CellSource source) throws IOException {
    return open(source, true);
  }

  /**
   * A compaction moves entries only towards the last of these runs. Opened in this order, an entry
   * may be met twice but is never missed.
   */
  IndexCursor open(CellSource source, boolean withLoose) throws IOException {
    List<Run> runs = new ArrayList<>();
    try {
      if (withLoose) {
        runs.add(new LooseRun(source.within(looseInOldestFile), loose, false));
      }
      if (parentAnchor.length > 0) {
        runs.add(new LooseRun(source.parentFiles(), prefix(parentAnchor, number, LOOSE), true));
        runs.add(new PackedRun(source.parentFiles(), prefix(parentAnchor, number, PACKED), true));
      }
      runs.add(new PackedRun(source.files(), packed, false));
    } catch (IOException | RuntimeException e) {
      runs.forEach(Run::close);
      throw e;
    }
    runs.removeIf(Run::hasNoSources);
    return new IndexCursor(runs, regionKeys);
  }

  private static byte[] prefix(byte[] anchor, int number, byte run) {
    return Bytes.add(anchor, SortableNumbers.ofLong(number), new byte[] {run});
  }
}
