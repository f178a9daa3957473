package dev.sidekey.bytes;

import com.google.protobuf.CodedOutputStream;
import java.util.Arrays;

/** A growing buffer that callers may fill in place. Its varints and strings are protobuf's. */
public final class ByteSink {
  private byte[] array = new byte[256];
  private int size;

  /** Appends {@code length} zero bytes, and returns where they start in {@link #array}. */
  public int reserve(int length) {
    if (length > array.length - size) {
      array = Arrays.copyOf(array, Math.max(2 * array.length, size + length));
    }
    size += length;
    return size - length;
  }

  public ByteSink varint(long value) {
    int at = reserve(CodedOutputStream.computeUInt64SizeNoTag(value));
    long rest = value;
    while (at < size - 1) {
      array[at++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    array[at] = (byte) rest;
    return this;
  }

  public ByteSink raw(byte[] bytes, int offset, int length) {
    int at = reserve(length);
    System.arraycopy(bytes, offset, array, at, length);
    return this;
  }

  public ByteSink string(byte[] bytes) {
    return varint(bytes.length).raw(bytes, 0, bytes.length);
  }

  public byte[] array() {
    return array;
  }

  public int size() {
    return size;
  }

  public byte[] toArray() {
    return Arrays.copyOf(array, size);
  }
}
