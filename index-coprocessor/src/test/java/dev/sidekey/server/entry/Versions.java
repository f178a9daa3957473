package dev.sidekey.server.entry;

import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.util.Bytes;

/** Versions of one column, for tests. */
final class Versions {
  static final long NEVER = Long.MAX_VALUE;

  private Versions() {}

  static Version put(String value, long timestamp, long sequence) {
    return new Version(cell(KeyValue.Type.Put, timestamp, value), sequence, NEVER);
  }

  static Version expiring(String value, long timestamp, long expiry) {
    return new Version(cell(KeyValue.Type.Put, timestamp, value), timestamp, expiry);
  }

  static Version marker(KeyValue.Type type, long timestamp, long sequence) {
    return new Version(cell(type, timestamp, ""), sequence, NEVER);
  }

  private static Cell cell(KeyValue.Type type, long timestamp, String value) {
    return new KeyValue(
        Bytes.toBytes("row"),
        Bytes.toBytes("d"),
        Bytes.toBytes("c"),
        timestamp,
        type,
        Bytes.toBytes(value));
  }
}
