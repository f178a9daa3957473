package dev.sidekey.server.region;

import dev.sidekey.server.hbase.StoreCursor;
import dev.sidekey.server.store.Keyspace;
import dev.sidekey.shaded.protobuf.InvalidProtocolBufferException;
import dev.sidekey.wire.Stored;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The two cells of a region's header row. This is a stored format.
 *
 * <pre>
 * header     the format version, one byte; then a Header of stored.proto
 * distrust   1 if the entries may disagree with the data, whatever the header says; else 0
 * </pre>
 *
 * <p>Every version of Sidekey heeds the second, so a server that does not know a header's version
 * can take writes and still leave the rest alone.
 *
 * @param header null if there is none that can be read
 */
record HeaderCells(Stored.@Nullable Header header, int version, boolean distrusted) {
  static final int VERSION = 1;
  static final HeaderCells NONE = new HeaderCells(null, VERSION, false);

  private static final byte[] HEADER = Bytes.toBytes("header");
  private static final byte[] DISTRUST = Bytes.toBytes("distrust");

  static HeaderCells read(StoreCursor cells, byte[] row) throws IOException {
    byte[] distrust = value(cells, row, DISTRUST);
    byte[] header = value(cells, row, HEADER);
    if (header.length == 0) {
      return NONE;
    }
    if (header[0] != VERSION) {
      return new HeaderCells(null, header[0] & 0xFF, true);
    }
    try {
      return new HeaderCells(
          Stored.Header.parseFrom(ByteBuffer.wrap(header, 1, header.length - 1)),
          VERSION,
          !Arrays.equals(distrust, new byte[1]));
    } catch (InvalidProtocolBufferException damaged) {
      return NONE;
    }
  }

  /** The header of the region that wrote these files, which is their first row. */
  static HeaderCells readFirst(StoreCursor cells) throws IOException {
    cells.seek(new byte[1], HConstants.EMPTY_BYTE_ARRAY);
    Cell first = cells.peek();
    return first == null ? NONE : read(cells, CellUtil.cloneRow(first));
  }

  Stored.@Nullable Header ifTrusted() {
    return distrusted ? null : header;
  }

  List<Cell> toCells(byte[] row) {
    List<Cell> cells = new ArrayList<>();
    cells.add(Keyspace.cell(row, DISTRUST, new byte[] {(byte) (distrusted ? 1 : 0)}));
    if (header != null) {
      cells.add(Keyspace.cell(row, HEADER, Bytes.add(new byte[] {VERSION}, header.toByteArray())));
    }
    return cells;
  }

  private static byte[] value(StoreCursor cells, byte[] row, byte[] qualifier) throws IOException {
    cells.seek(row, qualifier);
    Cell cell = cells.peek();
    return cell != null
            && CellUtil.matchingRows(cell, row)
            && CellUtil.matchingQualifier(cell, qualifier)
        ? CellUtil.cloneValue(cell)
        : new byte[0];
  }
}
