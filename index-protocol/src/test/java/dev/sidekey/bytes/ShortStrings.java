package dev.sidekey.bytes;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;

/** Every short string of the bytes that encodings treat specially, so that tests miss no case. */
final class ShortStrings {
  private static final byte[] ALPHABET = {0, 1, 2, (byte) 0xFE, (byte) 0xFF};

  private ShortStrings() {}

  /** In ascending order. */
  static List<byte[]> upTo(int length) {
    List<byte[]> strings = new ArrayList<>(List.of(new byte[0]));
    if (length > 0) {
      for (byte first : ALPHABET) {
        upTo(length - 1).forEach(rest -> strings.add(Bytes.add(new byte[] {first}, rest)));
      }
    }
    return strings;
  }
}
