package dev.sidekey.server.hbase;

import dev.sidekey.bytes.ByteRange;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.NavigableSet;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows of one family where no rule of HBase's applies but that the newest put wins. That is
 * most rows, and it costs far less than HBase's own scanner.
 */
final class PlainRows implements Closeable {
  /** Giving blocks back copies each scanner's last key, so it is not done for every row. */
  private static final int ROWS_BETWEEN_RELEASES = 8;

  /** Larger rows are left to HBase, which guards the heap against the largest. */
  private static final int MAX_CELLS = 10_000;

  private static final int MAX_VALUE_BYTES = 4 << 20;

  private final StoreCursor cells;
  private final @Nullable NavigableSet<byte[]> qualifiers;
  private final long ttlMillis;
  private int rowsRead;

  /** With null for {@code qualifiers}, it reads all columns. */
  PlainRows(StoreCursor cells, @Nullable NavigableSet<byte[]> qualifiers, long ttlMillis) {
    this.cells = cells;
    this.qualifiers = qualifiers == null || qualifiers.isEmpty() ? null : qualifiers;
    this.ttlMillis = ttlMillis;
  }

  /** Whether the family's rows can be plain at all. */
  static boolean suits(HStore store) {
    return !store.getColumnFamilyDescriptor().isMobEnabled()
        && !store.getScanInfo().isNewVersionBehavior();
  }

  /**
   * Rows must ascend. Adds what a Get would see of the row. Returns false if only HBase can tell.
   */
  boolean read(byte[] row, List<Cell> found) throws IOException {
    if (++rowsRead % ROWS_BETWEEN_RELEASES == 0) {
      cells.release();
    }
    cells.focus(row, true);
    Cell cell = cellOf(row);
    // The markers that delete a whole family are among the cells without a qualifier.
    if (cell != null && cell.getQualifierLength() == 0) {
      return false;
    }
    long now = Internals.now();
    int bytes = 0;
    while (cell != null) {
      if (isWanted(cell)) {
        bytes += cell.getValueLength();
        if (!isLivePut(cell, now) || found.size() >= MAX_CELLS || bytes > MAX_VALUE_BYTES) {
          return false;
        }
        found.add(cell);
      }
      cell = nextColumn(row, cell);
    }
    return true;
  }

  private boolean isWanted(Cell cell) {
    return qualifiers == null || qualifiers.contains(CellUtil.cloneQualifier(cell));
  }

  private boolean isLivePut(Cell cell, long now) {
    return cell.getType() == Cell.Type.Put
        && cell.getTimestamp() >= now - ttlMillis
        && Internals.cellExpiry(cell) >= now;
  }

  /** The first cell of the row's next column that may be wanted. */
  private @Nullable Cell nextColumn(byte[] row, Cell passed) throws IOException {
    if (qualifiers != null) {
      byte[] wanted = qualifiers.higher(CellUtil.cloneQualifier(passed));
      if (wanted == null) {
        return null;
      }
      cells.skipTo(row, wanted);
      return cellOf(row);
    }
    cells.next();
    Cell next = cellOf(row);
    if (next == null || !CellUtil.matchingQualifier(next, passed)) {
      return next;
    }
    cells.skipTo(row, ByteRange.justAfter(CellUtil.cloneQualifier(passed)));
    return cellOf(row);
  }

  private @Nullable Cell cellOf(byte[] row) {
    Cell cell = cells.peek();
    return cell != null && CellUtil.matchingRows(cell, row) ? cell : null;
  }

  @Override
  public void close() {
    cells.close();
  }
}
