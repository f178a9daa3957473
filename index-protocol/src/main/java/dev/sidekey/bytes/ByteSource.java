package dev.sidekey.bytes;

import java.util.Arrays;
import java.util.Objects;

/** Reads what a {@link ByteSink} wrote, in place. */
public final class ByteSource {
  private final byte[] array;
  private int position;

  public ByteSource(byte[] array, int position) {
    this.array = array;
    this.position = position;
  }

  public long varint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = array[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  /** A varint that is a count or a length. */
  public int size() {
    return Math.toIntExact(varint());
  }

  public byte[] string() {
    int start = skip(size());
    return Arrays.copyOfRange(array, start, position);
  }

  /** Passes {@code length} bytes, and returns where they start in {@link #array}. */
  public int skip(int length) {
    Objects.checkFromIndexSize(position, length, array.length);
    position += length;
    return position - length;
  }

  public byte[] array() {
    return array;
  }

  public int position() {
    return position;
  }
}
