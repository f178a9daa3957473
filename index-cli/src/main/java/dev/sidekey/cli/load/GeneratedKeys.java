package dev.sidekey.cli.load;

import dev.sidekey.schema.KeyLayout;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hbase.util.Bytes;

/** Keys for the rows of a file that has none: a name for the import, and the row's number. */
final class GeneratedKeys {
  private static final int NAME_DIGITS = 12;

  /** Random, so that no import overwrites another. */
  private final String name =
      HexFormat.of().toHexDigits(new SecureRandom().nextLong(), NAME_DIGITS);

  private final int digits;
  private final boolean spreadsByStart;
  private long count;

  GeneratedKeys(KeyLayout layout, long rows) {
    digits = Long.toString(rows).length();
    spreadsByStart = layout.kind() == KeyLayout.Kind.HASH_PREFIX;
  }

  byte[] next() {
    String number = StringUtils.leftPad(Long.toString(++count), digits, '0');
    return Bytes.toBytes(
        spreadsByStart ? StringUtils.reverse(number) + "-" + name : name + "-" + number);
  }
}
