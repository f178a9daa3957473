package dev.sidekey.server.pack;

import static java.util.Objects.requireNonNull;

import dev.sidekey.bytes.ByteSink;
import dev.sidekey.bytes.ByteSource;
import java.util.List;

/** A column of byte strings: a byte that names the codec, then that codec's bytes. */
interface Strings {
  int FRONT_CODED = 0;
  int RADIX = 1;

  byte[] get(int index);

  static void write(ByteSink out, List<byte[]> strings, boolean sorted) {
    ByteSink frontCoded = FrontCoded.encode(strings);
    ByteSink radix = RadixCoded.encode(strings, sorted);
    // The family's compression shrinks front-coded text by about a third, and packed bits not at
    // all.
    boolean useRadix = radix != null && radix.size() * 3 < frontCoded.size() * 2;
    ByteSink chosen = useRadix ? requireNonNull(radix) : frontCoded;
    out.varint(chosen.size() + 1L)
        .varint(useRadix ? RADIX : FRONT_CODED)
        .raw(chosen.array(), 0, chosen.size());
  }

  /** Skips a column, and returns where to {@link #read} it. */
  static int skip(ByteSource in) {
    return in.skip(in.size());
  }

  static Strings read(byte[] array, int start, int count) {
    ByteSource in = new ByteSource(array, start);
    return in.size() == RADIX ? new RadixCoded(in, count) : new FrontCoded(in, count);
  }
}
