package dev.sidekey.server.hbase;

import dev.sidekey.bytes.ByteRange;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.ScannerContext;
import org.apache.hadoop.hbase.regionserver.Shipper;

/** Replaces what a compaction writes. Subclasses may read its ordinary input, or ignore it. */
public abstract class CompactionOutput implements InternalScanner, Shipper {
  private final InternalScanner input;
  private final Deque<Cell> unread = new ArrayDeque<>();
  private boolean inputLeft = true;

  protected CompactionOutput(InternalScanner input) {
    this.input = input;
  }

  /**
   * Reads a batch of input. Cells of rows below {@code rows} are dropped and those within are
   * passed on. Returns false once the input is past them.
   */
  protected final boolean passOn(ByteRange rows, List<Cell> output, ScannerContext limits)
      throws IOException {
    if (unread.isEmpty() && inputLeft) {
      List<Cell> batch = new ArrayList<>();
      inputLeft = input.next(batch, limits);
      unread.addAll(batch);
    }
    while (!unread.isEmpty()) {
      byte[] row = CellUtil.cloneRow(unread.getFirst());
      if (!rows.endsAfter(row)) {
        return false;
      }
      Cell cell = unread.removeFirst();
      if (rows.contains(row)) {
        output.add(cell);
      }
    }
    return inputLeft;
  }

  @Override
  public final void shipped() throws IOException {
    if (unread.isEmpty() && input instanceof Shipper blocks) {
      blocks.shipped();
    }
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
