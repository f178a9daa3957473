package dev.sidekey.server.hbase;

import static java.util.Objects.requireNonNull;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.shaded.guava.collect.Lists;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.KeyValueScanner;
import org.jspecify.annotations.Nullable;

/**
 * Reads one family as it is physically stored: delete markers, hidden and expired versions and all,
 * with their sequence ids. It keeps the files and memstore segments that it was opened on.
 *
 * <p>Cells are valid until {@link #release} or {@link #close}.
 */
public final class StoreCursor implements Closeable {
  /** A column a few cells ahead is reached sooner by stepping than by seeking. */
  private static final int STEPS_BEFORE_SEEK = 4;

  private final HStore store;
  private final byte[] family;
  private final KeyValueScanner[] newestFirst;
  private final boolean[] positioned;
  private final boolean[] excluded;
  private @Nullable KeyValueScanner least;

  /** Takes scanners as HBase lists them: files from the oldest, then segments from the newest. */
  StoreCursor(HStore store, List<? extends KeyValueScanner> scanners) {
    int files = 0;
    while (files < scanners.size() && scanners.get(files).isFileScanner()) {
      files++;
    }
    List<KeyValueScanner> ordered = new ArrayList<>(scanners.subList(files, scanners.size()));
    ordered.addAll(Lists.reverse(scanners.subList(0, files)));
    this.store = store;
    this.family = store.getColumnFamilyDescriptor().getName();
    this.newestFirst = ordered.toArray(new KeyValueScanner[0]);
    this.positioned = new boolean[newestFirst.length];
    this.excluded = new boolean[newestFirst.length];
  }

  public boolean hasNoSources() {
    return newestFirst.length == 0;
  }

  /**
   * Moves to the first cell of this column or a later one, in either direction. HBase cannot go
   * back in the lower half of a split file once it has passed its end, so data must be read
   * forwards.
   */
  public void seek(byte[] row, byte[] qualifier) throws IOException {
    Arrays.fill(positioned, false);
    advance(row, qualifier);
  }

  /** Like {@link #seek}, but never moves back. */
  public void advance(byte[] row, byte[] qualifier) throws IOException {
    moveTo(firstOn(row, qualifier), 0);
  }

  /**
   * Advances to {@code row}, and ignores files whose Bloom filters rule it out until the next call.
   * A row that is {@code likelyStored} is sought in the oldest file without asking.
   */
  public void focus(byte[] row, boolean likelyStored) throws IOException {
    int asked = newestFirst.length - (likelyStored ? 1 : 0);
    if (asked > 0 && newestFirst[asked - 1].isFileScanner()) {
      Scan get = new Scan().withStartRow(row).withStopRow(row, true);
      for (int i = 0; i < asked; i++) {
        excluded[i] =
            newestFirst[i].isFileScanner()
                && !newestFirst[i].shouldUseScanner(get, store, Long.MIN_VALUE);
      }
    }
    advance(row, HConstants.EMPTY_BYTE_ARRAY);
  }

  /** Advances within the current row. */
  public void skipTo(byte[] row, byte[] qualifier) throws IOException {
    moveTo(firstOn(row, qualifier), STEPS_BEFORE_SEEK);
  }

  private void moveTo(Cell key, int steps) throws IOException {
    for (int i = 0; i < newestFirst.length; i++) {
      KeyValueScanner scanner = newestFirst[i];
      if (excluded[i]) {
        continue;
      }
      if (!positioned[i]) {
        scanner.seek(key);
        positioned[i] = true;
        continue;
      }
      for (int step = 0; isBefore(scanner, key); step++) {
        if (step == steps) {
          scanner.reseek(key);
          break;
        }
        scanner.next();
      }
    }
    findLeast();
  }

  public @Nullable Cell peek() {
    return least == null ? null : least.peek();
  }

  public void next() throws IOException {
    requireNonNull(least).next();
    findLeast();
  }

  /** The keys of the first rows in {@code keys}. */
  public List<byte[]> firstRows(ByteRange keys, int count) throws IOException {
    List<byte[]> rows = new ArrayList<>();
    seek(keys.from().length == 0 ? new byte[1] : keys.from(), HConstants.EMPTY_BYTE_ARRAY);
    for (Cell cell = peek(); cell != null && rows.size() < count; cell = peek()) {
      byte[] row = CellUtil.cloneRow(cell);
      if (!keys.endsAfter(row)) {
        break;
      }
      rows.add(row);
      release();
      moveTo(PrivateCellUtil.createLastOnRow(row), 2 * STEPS_BEFORE_SEEK);
    }
    return rows;
  }

  /** The greatest row below {@code row}. The cursor must {@link #seek} afterwards. */
  public byte @Nullable [] rowBefore(byte[] row) throws IOException {
    Cell key = firstOn(row, HConstants.EMPTY_BYTE_ARRAY);
    Cell greatest = null;
    for (KeyValueScanner scanner : newestFirst) {
      if (scanner.seekToPreviousRow(key)
          && (greatest == null
              || store.getComparator().compareRows(scanner.peek(), greatest) > 0)) {
        greatest = scanner.peek();
      }
    }
    least = null;
    return greatest == null ? null : CellUtil.cloneRow(greatest);
  }

  /** Gives back the blocks behind the cells already passed. */
  public void release() throws IOException {
    for (KeyValueScanner scanner : newestFirst) {
      scanner.shipped();
    }
  }

  @Override
  public void close() {
    for (KeyValueScanner scanner : newestFirst) {
      scanner.close();
    }
  }

  private Cell firstOn(byte[] row, byte[] qualifier) {
    return new KeyValue(row, family, qualifier, HConstants.LATEST_TIMESTAMP, KeyValue.Type.Maximum);
  }

  private boolean isBefore(KeyValueScanner scanner, Cell key) {
    Cell cell = scanner.peek();
    return cell != null && store.getComparator().compare(cell, key) < 0;
  }

  private void findLeast() {
    Cell leastCell = null;
    least = null;
    for (int i = 0; i < newestFirst.length; i++) {
      Cell cell = excluded[i] ? null : newestFirst[i].peek();
      if (cell != null
          && (leastCell == null || store.getComparator().compare(cell, leastCell) < 0)) {
        leastCell = cell;
        least = newestFirst[i];
      }
    }
  }
}
