package dev.sidekey.server.query;

import dev.sidekey.catalog.Setting;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.RowWriter;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.util.Bytes;

/** What is left of a page's rows and bytes. Each thread may overshoot it by one row. */
final class PageRoom {

  /** With a full page, still well within the 64 MiB that a client's protobuf accepts. */
  private static final long MAX_ROW_BYTES = 48 << 20;

  private final AtomicInteger rows;
  private final AtomicLong bytes;

  private final LongAdder returned;

  PageRoom(QueryContext context) {
    Calls.Rows wanted = context.question.message.getRows();
    returned = context.rowsReturned;
    rows = new AtomicInteger(Math.max(1, wanted.getMaxRows()));
    bytes =
        new AtomicLong(
            Math.max(
                1, Math.min(wanted.getMaxBytes(), context.settings.get(Setting.MAX_PAGE_BYTES))));
  }

  int rowsLeft() {
    return rows.get();
  }

  long bytesLeft() {
    return bytes.get();
  }

  boolean isFull() {
    return rows.get() <= 0 || bytes.get() <= 0;
  }

  void add(RowWriter writer, byte[] sortKey, byte[] row, List<Cell> cells) throws RefusedException {
    long size = sizeOf(row, cells);
    writer.add(sortKey, row, cells);
    rows.decrementAndGet();
    returned.increment();
    bytes.addAndGet(-size - sortKey.length);
  }

  /** Roughly what the row takes in a page. */
  static long sizeOf(byte[] row, List<Cell> cells) throws RefusedException {
    long size = row.length + 2L;
    for (Cell cell : cells) {
      size += cell.getValueLength() + cell.getQualifierLength() + 4L;
    }
    if (size > MAX_ROW_BYTES) {
      throw new RefusedException(
          RefusedException.Reason.LIMIT,
          "Row "
              + Bytes.toStringBinary(row)
              + " has "
              + size
              + " bytes, and a query returns "
              + MAX_ROW_BYTES
              + " at most; select fewer columns");
    }
    return size;
  }
}
