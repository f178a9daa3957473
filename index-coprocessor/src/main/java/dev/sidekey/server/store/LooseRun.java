package dev.sidekey.server.store;

import static java.util.Objects.requireNonNull;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.hbase.StoreCursor;
import java.io.IOException;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** One cell per entry, absent ones included. Of several cells with one key, the latest counts. */
final class LooseRun extends Run {
  private @Nullable Entry current;

  /** No entry lies from this key up to the current one, so a seek at or after it can go forward. */
  private @Nullable Entry floor;

  LooseRun(StoreCursor cells, byte[] prefix, boolean inherited) {
    super(cells, prefix, inherited);
  }

  @Override
  void seek(byte[] values, byte[] row) throws IOException {
    boolean forward = floor != null && floor.compareTo(values, row) < 0;
    floor = new Entry(values, row, Entry.PLAIN);
    if (!forward) {
      cells.seek(Bytes.add(prefix, values), row);
      load();
    } else if (current != null && current.compareTo(values, row) < 0) {
      cells.advance(Bytes.add(prefix, values), row);
      load();
    }
  }

  @Override
  @Nullable Entry peek() {
    return current;
  }

  @Override
  void next() throws IOException {
    Entry passed = requireNonNull(current);
    floor = passed;
    cells.next();
    load();
    if (current != null && current.compareTo(passed) == 0) {
      cells.skipTo(Bytes.add(prefix, passed.values()), ByteRange.justAfter(passed.row()));
      load();
    }
  }

  @Override
  byte @Nullable [] valuesBefore(byte[] values) throws IOException {
    floor = null;
    return super.valuesBefore(values);
  }

  private void load() throws IOException {
    Cell cell = cells.peek();
    byte[] values = valuesIn(cell);
    current =
        cell == null || values == null
            ? null
            : new Entry(
                values,
                CellUtil.cloneQualifier(cell),
                cell.getValueLength() == 0 ? Entry.PLAIN : CellUtil.cloneValue(cell));
  }
}
