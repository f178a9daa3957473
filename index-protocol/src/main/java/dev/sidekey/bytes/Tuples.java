package dev.sidekey.bytes;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Several sortable values as one byte string that sorts by the first, then the second, and so on.
 * This is a stored format.
 *
 * <pre>
 * ascending    01 value 00     with 00 escaped as 01 01, and 01 as 01 02
 * descending   01, then the same bytes inverted
 * missing      02              last in both directions
 * </pre>
 *
 * <p>("a", missing) is {@code 01 61 00 02}. No component is a prefix of another.
 */
public final class Tuples {
  private static final byte PRESENT = 1;
  private static final byte MISSING = 2;

  private Tuples() {}

  public static byte[] component(byte @Nullable [] value, boolean descending) {
    if (value == null) {
      return new byte[] {MISSING};
    }
    int length = value.length + 2;
    for (byte b : value) {
      length += (b & 0xFE) == 0 ? 1 : 0;
    }
    int mask = descending ? 0xFF : 0;
    byte[] out = new byte[length];
    int at = 0;
    out[at++] = PRESENT;
    for (byte b : value) {
      boolean escaped = (b & 0xFE) == 0;
      if (escaped) {
        out[at++] = (byte) (1 ^ mask);
      }
      out[at++] = (byte) ((escaped ? b + 1 : b) ^ mask);
    }
    out[at] = (byte) mask;
    return out;
  }

  /** The tuples whose first component holds one of {@code values}. */
  public static ByteRange range(ByteRange values, boolean descending) {
    byte[] from = component(values.from(), descending);
    if (!descending) {
      return new ByteRange(
          from, values.isEndless() ? new byte[] {MISSING} : component(values.to(), false));
    }
    return new ByteRange(
        values.isEndless()
            ? new byte[] {PRESENT}
            : ByteRange.afterPrefix(component(values.to(), true)),
        ByteRange.afterPrefix(from));
  }

  /** The offset just past the component that starts at {@code start}. */
  public static int end(byte[] tuple, int start, boolean descending) {
    if (tuple[start] != PRESENT) {
      return start + 1;
    }
    byte stop = (byte) (descending ? 0xFF : 0);
    int at = start + 1;
    while (tuple[at] != stop) {
      at++;
    }
    return at + 1;
  }

  /** The value of the component that starts at {@code start}; null if it is missing. */
  public static byte @Nullable [] value(byte[] tuple, int start, boolean descending) {
    if (tuple[start] != PRESENT) {
      return null;
    }
    int mask = descending ? -1 : 0;
    int stop = end(tuple, start, descending) - 1;
    byte[] value = new byte[stop - start - 1];
    int length = 0;
    int at = start + 1;
    while (at < stop) {
      int b = tuple[at++] ^ mask;
      value[length++] = (byte) (b == 1 ? (tuple[at++] ^ mask) - 1 : b);
    }
    return length == value.length ? value : Arrays.copyOf(value, length);
  }
}
