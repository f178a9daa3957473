package dev.sidekey.bench.orders;

import java.util.HexFormat;
import org.apache.hadoop.hbase.util.Bytes;

/** One row. Two orders are the same if their {@link #text} is. */
public record Order(
    byte[] key, String ref, String customer, String city, long amount, String status, byte[] note) {
  public String text() {
    return String.join(
        " ",
        Bytes.toString(key),
        ref,
        customer,
        city,
        Long.toString(amount),
        status,
        HexFormat.of().formatHex(note));
  }
}
