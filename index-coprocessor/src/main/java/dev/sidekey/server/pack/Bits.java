package dev.sidekey.server.pack;

import dev.sidekey.bytes.ByteSink;
import dev.sidekey.bytes.ByteSource;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Unsigned numbers of one width: a byte for the width, then the bits, lowest first.
 *
 * <p>Each is read with one eight-byte load, so the array must go on for {@link #PADDING} bytes.
 */
record Bits(byte[] array, int start, int width) {
  static final int MAX_WIDTH = 56;
  static final int PADDING = Long.BYTES;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  static void write(ByteSink out, long[] numbers) {
    long all = 0;
    for (long number : numbers) {
      all |= number;
    }
    int width = Long.SIZE - Long.numberOfLeadingZeros(all);
    int length = byteLength(numbers.length, width);
    byte[] bits = new byte[length + PADDING];
    for (int i = 0; i < numbers.length; i++) {
      int bit = i * width;
      LONGS.set(bits, bit / 8, (long) LONGS.get(bits, bit / 8) | (numbers[i] << (bit % 8)));
    }
    out.varint(width).raw(bits, 0, length);
  }

  static Bits read(ByteSource in, int count) {
    int width = in.size();
    return new Bits(in.array(), in.skip(byteLength(count, width)), width);
  }

  long get(int index) {
    int bit = index * width;
    return ((long) LONGS.get(array, start + (bit >>> 3)) >>> (bit & 7)) & ((1L << width) - 1);
  }

  long sum(int from, int to) {
    long sum = 0;
    for (int index = from; index < to; index++) {
      sum += get(index);
    }
    return sum;
  }

  private static int byteLength(int count, int width) {
    return (count * width + 7) / 8;
  }
}
