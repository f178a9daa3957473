package dev.sidekey.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.UnsafeByteOperations;
import dev.sidekey.bytes.ByteSink;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;

/**
 * Writes rows for {@link RowReader}, without repeating keys and column names as HBase's cells do.
 *
 * <pre>
 * row    sort key, row key, cell count, cells
 * cell   0 if the previous row had this column in this place; else 1, family, qualifier
 *        timestamp minus the previous cell's, zigzag-coded
 *        value
 * </pre>
 *
 * <p>Numbers are varints, and each byte string follows its length.
 */
public final class RowWriter {
  private final List<byte[]> families = new ArrayList<>();
  private final List<byte[]> qualifiers = new ArrayList<>();
  private final ByteSink out = new ByteSink();
  private long timestamp;

  public void add(byte[] sortKey, byte[] row, List<Cell> cells) {
    out.string(sortKey).string(row).varint(cells.size());
    for (int place = 0; place < cells.size(); place++) {
      Cell cell = cells.get(place);
      addColumn(place, cell);
      out.varint(CodedOutputStream.encodeZigZag64(cell.getTimestamp() - timestamp));
      timestamp = cell.getTimestamp();
      int start = out.varint(cell.getValueLength()).reserve(cell.getValueLength());
      CellUtil.copyValueTo(cell, out.array(), start);
    }
  }

  private void addColumn(int place, Cell cell) {
    if (place == families.size()) {
      families.add(CellUtil.cloneFamily(cell));
      qualifiers.add(CellUtil.cloneQualifier(cell));
    } else if (CellUtil.matchingColumn(cell, families.get(place), qualifiers.get(place))) {
      out.varint(0);
      return;
    } else {
      families.set(place, CellUtil.cloneFamily(cell));
      qualifiers.set(place, CellUtil.cloneQualifier(cell));
    }
    out.varint(1).string(families.get(place)).string(qualifiers.get(place));
  }

  public int size() {
    return out.size();
  }

  /** The bytes so far, shared and not copied. */
  public ByteString finish() {
    return UnsafeByteOperations.unsafeWrap(out.array(), 0, out.size());
  }
}
