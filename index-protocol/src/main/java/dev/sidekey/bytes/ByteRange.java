package dev.sidekey.bytes;

import java.util.Arrays;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Byte strings from {@code from} up to but excluding {@code to}; an empty {@code to} has no end.
 */
public record ByteRange(byte[] from, byte[] to) {
  public static final ByteRange ALL = new ByteRange(new byte[0], new byte[0]);

  public static ByteRange only(byte[] value) {
    return new ByteRange(value, justAfter(value));
  }

  public static ByteRange startingWith(byte[] prefix) {
    return new ByteRange(prefix, afterPrefix(prefix));
  }

  /** The least string greater than {@code value}. */
  public static byte[] justAfter(byte[] value) {
    return Arrays.copyOf(value, value.length + 1);
  }

  /** The least string greater than all that start with {@code prefix}; empty if there is none. */
  public static byte[] afterPrefix(byte[] prefix) {
    int length = prefix.length;
    while (length > 0 && prefix[length - 1] == (byte) 0xFF) {
      length--;
    }
    byte[] next = Arrays.copyOf(prefix, length);
    if (length > 0) {
      next[length - 1]++;
    }
    return next;
  }

  public boolean isEndless() {
    return to.length == 0;
  }

  public boolean endsAfter(byte[] value) {
    return isEndless() || Arrays.compareUnsigned(value, to) < 0;
  }

  public boolean contains(byte[] value) {
    return Arrays.compareUnsigned(from, value) <= 0 && endsAfter(value);
  }

  public boolean isSingleValue() {
    return to.length == from.length + 1 && to[from.length] == 0 && Bytes.startsWith(to, from);
  }

  public @Nullable ByteRange intersect(ByteRange other) {
    byte[] start = Arrays.compareUnsigned(from, other.from) >= 0 ? from : other.from;
    ByteRange common =
        new ByteRange(start, other.isEndless() || !endsAfter(other.to) ? to : other.to);
    return common.endsAfter(start) ? common : null;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ByteRange range
        && Arrays.equals(from, range.from)
        && Arrays.equals(to, range.to);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(from) + Arrays.hashCode(to);
  }

  @Override
  public String toString() {
    return "[" + Bytes.toStringBinary(from) + ", " + Bytes.toStringBinary(to) + ")";
  }
}
