package dev.sidekey.server.pack;

import dev.sidekey.bytes.ByteSink;
import dev.sidekey.bytes.ByteSource;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.server.entry.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Sorted entries, stored column by column. This is a stored format, version 1.
 *
 * <pre>
 * 4 bytes    CRC-32C of the rest
 * varint     version
 * varint     entries
 * varint     different values
 * varint     1 if any entry has a payload
 * Strings    the different values
 * Bits       for each of them, how many entries have it, less one
 * Strings    each entry's row key
 * Strings    each entry's payload, if any has one
 * </pre>
 *
 * <p>A column is decoded only when it is asked for, so a count reads little more than the totals.
 */
public final class Pack {
  public static final int MAX_ENTRIES = 256;

  /** A pack is closed once its entries weigh this much. */
  public static final int MAX_WEIGHT = 64 << 10;

  private static final int VERSION = 1;

  private final byte[] bytes;
  private final int size;
  private final int valueCount;
  private final int valuesAt;
  private final Bits repeats;
  private final int rowsAt;
  private final int payloadsAt;
  private @Nullable Strings values;
  private int @Nullable [] valueStarts;
  private @Nullable Strings rows;
  private @Nullable Strings payloads;

  private Pack(byte[] padded, ByteSource in) {
    bytes = padded;
    size = Objects.checkIndex(in.size(), MAX_ENTRIES + 1);
    valueCount = Objects.checkIndex(in.size(), size + 1);
    boolean hasPayloads = in.size() == 1;
    valuesAt = Strings.skip(in);
    repeats = Bits.read(in, valueCount);
    rowsAt = Strings.skip(in);
    payloadsAt = hasPayloads ? Strings.skip(in) : -1;
  }

  public static byte[] encode(List<Entry> sorted) {
    List<byte[]> values = new ArrayList<>();
    long[] repeats = new long[sorted.size()];
    boolean hasPayloads = false;
    for (Entry entry : sorted) {
      if (!values.isEmpty() && Arrays.equals(entry.values(), values.get(values.size() - 1))) {
        repeats[values.size() - 1]++;
      } else {
        values.add(entry.values());
      }
      hasPayloads |= entry.payload().length > 0;
    }
    ByteSink out = new ByteSink();
    out.reserve(Integer.BYTES);
    out.varint(VERSION).varint(sorted.size()).varint(values.size()).varint(hasPayloads ? 1 : 0);
    Strings.write(out, values, true);
    Bits.write(out, Arrays.copyOf(repeats, values.size()));
    Strings.write(out, sorted.stream().map(Entry::row).toList(), values.size() == 1);
    if (hasPayloads) {
      Strings.write(out, sorted.stream().map(Entry::payload).toList(), false);
    }
    Bytes.putInt(out.array(), 0, checksum(out.array(), out.size()));
    return out.toArray();
  }

  /** The pack in a cell's value. It does not keep the cell. */
  public static Pack decode(Cell cell) throws RefusedException {
    int length = cell.getValueLength();
    byte[] padded = new byte[length + Bits.PADDING];
    CellUtil.copyValueTo(cell, padded, 0);
    if (length <= Integer.BYTES || Bytes.toInt(padded) != checksum(padded, length)) {
      throw new RefusedException(
          RefusedException.Reason.DAMAGED,
          "A pack of index entries is damaged; run `sidekey index repair`");
    }
    ByteSource in = new ByteSource(padded, Integer.BYTES);
    long version = in.varint();
    if (version != VERSION) {
      throw new RefusedException(
          RefusedException.Reason.DAMAGED,
          "A pack of index entries has format "
              + version
              + ", and this server knows only "
              + VERSION);
    }
    return new Pack(padded, in);
  }

  public int size() {
    return size;
  }

  /** Whether every entry is exact and holds for ever. */
  public boolean isPlain() {
    return payloadsAt < 0;
  }

  public Entry get(int index) {
    if (payloads == null && !isPlain()) {
      payloads = Strings.read(bytes, payloadsAt, size);
    }
    return new Entry(
        valuesOf(index), rows().get(index), payloads == null ? Entry.PLAIN : payloads.get(index));
  }

  public byte[] valuesOf(int index) {
    if (valueCount == size) {
      return values().get(index);
    }
    int found = Arrays.binarySearch(valueStarts(), index);
    return values().get(found >= 0 ? found : -found - 2);
  }

  /** How many entries sort below this key. */
  public int rank(byte[] keyValues, byte[] keyRow) {
    int value = rank(values(), 0, valueCount, keyValues);
    int start = start(value);
    if (keyRow.length == 0
        || value == valueCount
        || !Arrays.equals(values().get(value), keyValues)) {
      return start;
    }
    return rank(rows(), start, start(value + 1), keyRow);
  }

  private static int rank(Strings sorted, int from, int to, byte[] key) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (Arrays.compareUnsigned(sorted.get(middle), key) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** A count asks once or twice, which is not worth the table of all starts. */
  private int start(int value) {
    if (valueCount == size || value == valueCount) {
      return value == valueCount ? size : value;
    }
    return valueStarts != null ? valueStarts[value] : value + (int) repeats.sum(0, value);
  }

  private int[] valueStarts() {
    if (valueStarts == null) {
      valueStarts = new int[valueCount + 1];
      for (int value = 0; value < valueCount; value++) {
        valueStarts[value + 1] = valueStarts[value] + 1 + (int) repeats.get(value);
      }
    }
    return valueStarts;
  }

  private Strings values() {
    if (values == null) {
      values = Strings.read(bytes, valuesAt, valueCount);
    }
    return values;
  }

  private Strings rows() {
    if (rows == null) {
      rows = Strings.read(bytes, rowsAt, size);
    }
    return rows;
  }

  private static int checksum(byte[] pack, int length) {
    CRC32C crc = new CRC32C();
    crc.update(pack, Integer.BYTES, length - Integer.BYTES);
    return (int) crc.getValue();
  }
}
