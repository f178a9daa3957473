package dev.sidekey.server.store;

import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.hbase.StoreCursor;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Sorted entries under one prefix of the index family's rows. */
abstract class Run implements Closeable {
  private static final int CELLS_BETWEEN_RELEASES = 64;

  final StoreCursor cells;
  final byte[] prefix;

  /** Whether it is a parent's, and so holds rows of the other daughter too. */
  final boolean inherited;

  private int cellsRead;

  Run(StoreCursor cells, byte[] prefix, boolean inherited) {
    this.cells = cells;
    this.prefix = prefix;
    this.inherited = inherited;
  }

  /** Moves to the first entry at or after this key, in either direction. */
  abstract void seek(byte[] values, byte[] row) throws IOException;

  abstract @Nullable Entry peek() throws IOException;

  abstract void next() throws IOException;

  /** The greatest values below {@code values}. The run must {@link #seek} afterwards. */
  byte @Nullable [] valuesBefore(byte[] values) throws IOException {
    return withoutPrefix(cells.rowBefore(Bytes.add(prefix, values)));
  }

  /** The values in the key of {@code cell}; null if it is not of this run. */
  final byte @Nullable [] valuesIn(@Nullable Cell cell) throws IOException {
    if (++cellsRead % CELLS_BETWEEN_RELEASES == 0) {
      cells.release();
    }
    return withoutPrefix(cell == null ? null : CellUtil.cloneRow(cell));
  }

  private byte @Nullable [] withoutPrefix(byte @Nullable [] row) {
    return row != null && Bytes.startsWith(row, prefix)
        ? Arrays.copyOfRange(row, prefix.length, row.length)
        : null;
  }

  final boolean hasNoSources() {
    return cells.hasNoSources();
  }

  @Override
  public final void close() {
    cells.close();
  }
}
