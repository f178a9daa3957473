package dev.sidekey.server.pack;

import dev.sidekey.bytes.ByteSink;
import dev.sidekey.bytes.ByteSource;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * For any strings: how many bytes each shares with the one before, then the rest with its length.
 */
final class FrontCoded implements Strings {
  private final byte[][] strings;

  FrontCoded(ByteSource in, int count) {
    strings = new byte[count][];
    byte[] previous = {};
    for (int i = 0; i < count; i++) {
      int shared = in.size();
      int rest = in.size();
      int start = in.skip(rest);
      strings[i] = Arrays.copyOf(previous, Objects.checkIndex(shared, previous.length + 1) + rest);
      System.arraycopy(in.array(), start, strings[i], shared, rest);
      previous = strings[i];
    }
  }

  static ByteSink encode(List<byte[]> strings) {
    ByteSink out = new ByteSink();
    byte[] previous = {};
    for (byte[] string : strings) {
      int mismatch = Arrays.mismatch(previous, string);
      int shared = mismatch < 0 ? string.length : mismatch;
      out.varint(shared).varint(string.length - shared).raw(string, shared, string.length - shared);
      previous = string;
    }
    return out;
  }

  @Override
  public byte[] get(int index) {
    return strings[index];
  }
}
