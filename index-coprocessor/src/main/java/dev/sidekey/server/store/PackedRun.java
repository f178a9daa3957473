package dev.sidekey.server.store;

import static java.util.Objects.requireNonNull;

import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.hbase.StoreCursor;
import dev.sidekey.server.pack.Pack;
import java.io.IOException;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * One cell per pack, keyed by its last entry, so that a seek lands on the pack that may hold a key.
 */
final class PackedRun extends Run {
  private @Nullable Pack pack;
  private @Nullable Entry last;
  private @Nullable Entry current;
  private int position;

  /** The key whose seek led to this pack: nothing lies between it and the pack's first entry. */
  private @Nullable Entry floor;

  PackedRun(StoreCursor cells, byte[] prefix, boolean inherited) {
    super(cells, prefix, inherited);
  }

  @Override
  void seek(byte[] values, byte[] row) throws IOException {
    current = null;
    if (!seekWithinPack(values, row)) {
      cells.seek(Bytes.add(prefix, values), row);
      load();
      floor = new Entry(values, row, Entry.PLAIN);
      position = pack == null ? 0 : pack.rank(values, row);
    }
  }

  private boolean seekWithinPack(byte[] values, byte[] row) {
    if (pack == null || requireNonNull(last).compareTo(values, row) < 0) {
      return false;
    }
    position = pack.rank(values, row);
    return position > 0 || (floor != null && floor.compareTo(values, row) <= 0);
  }

  @Override
  @Nullable Entry peek() {
    if (current == null && pack != null) {
      current = pack.get(position);
    }
    return current;
  }

  @Override
  void next() throws IOException {
    moveTo(position + 1);
  }

  /**
   * Skips plain entries below this key, whole packs unread, and returns how many: about {@code cap}
   * at most.
   */
  long skipPlain(byte[] values, byte[] row, long cap) throws IOException {
    long skipped = 0;
    while (pack != null && pack.isPlain() && skipped < cap) {
      boolean whole = requireNonNull(last).compareTo(values, row) < 0;
      int end = whole ? pack.size() : Math.max(position, pack.rank(values, row));
      skipped += end - position;
      moveTo(end);
      if (!whole) {
        break;
      }
    }
    return skipped;
  }

  /** If so after {@link #skipPlain}, that has reached its key or its cap. */
  boolean isInPlainPack() {
    return pack != null && pack.isPlain();
  }

  @Override
  byte @Nullable [] valuesBefore(byte[] values) throws IOException {
    seek(values, Entry.PLAIN);
    if (pack != null && position > 0) {
      return pack.valuesOf(position - 1);
    }
    pack = null;
    return super.valuesBefore(values);
  }

  private void moveTo(int next) throws IOException {
    current = null;
    position = next;
    if (position == requireNonNull(pack).size()) {
      cells.next();
      load();
    }
  }

  private void load() throws IOException {
    Cell cell = cells.peek();
    byte[] values = valuesIn(cell);
    position = 0;
    pack = null;
    floor = null;
    if (cell != null && values != null) {
      last = new Entry(values, CellUtil.cloneQualifier(cell), Entry.PLAIN);
      pack = Pack.decode(cell);
    }
  }
}
