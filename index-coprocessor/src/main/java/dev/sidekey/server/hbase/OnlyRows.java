package dev.sidekey.server.hbase;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.filter.FilterBase;
import org.jspecify.annotations.Nullable;

/** Passes every row until its source names the candidates, and then seeks from each to the next. */
public final class OnlyRows extends FilterBase {
  private static final Cell AFTER_ALL_ROWS = createCellAfterAllRows();

  private final Source source;
  private @Nullable List<byte[]> candidates;
  private int nextIndex;
  private @Nullable Cell seekHint;

  /** Is asked at each row, in key order, until it answers. */
  @FunctionalInterface
  public interface Source {
    /** The sorted keys of all rows from that of {@code cell} on that may match; null if unknown. */
    @Nullable List<byte[]> findCandidates(Cell cell) throws IOException;
  }

  public OnlyRows(Source source) {
    this.source = source;
  }

  @Override
  public boolean filterRowKey(Cell first) throws IOException {
    if (candidates == null) {
      candidates = source.findCandidates(first);
    }
    if (candidates != null) {
      seekHint = findSeekHint(first, candidates);
    }
    return false;
  }

  @Override
  public ReturnCode filterCell(Cell cell) {
    return seekHint == null ? ReturnCode.INCLUDE : ReturnCode.SEEK_NEXT_USING_HINT;
  }

  @Override
  public @Nullable Cell getNextCellHint(Cell cell) {
    return seekHint;
  }

  @Override
  public boolean isFamilyEssential(byte[] family) {
    return false;
  }

  /** A finished filter would end the client's whole scan, so the last seek leaves the region. */
  private @Nullable Cell findSeekHint(Cell first, List<byte[]> rows) {
    for (; nextIndex < rows.size(); nextIndex++) {
      byte[] row = rows.get(nextIndex);
      int order = CellComparator.getInstance().compareRows(first, row, 0, row.length);
      if (order <= 0) {
        return order == 0 ? null : PrivateCellUtil.createFirstOnRow(row);
      }
    }
    return AFTER_ALL_ROWS;
  }

  private static Cell createCellAfterAllRows() {
    byte[] greatestRow = new byte[HConstants.MAX_ROW_LENGTH];
    Arrays.fill(greatestRow, (byte) 0xFF);
    return PrivateCellUtil.createLastOnRow(greatestRow);
  }
}
