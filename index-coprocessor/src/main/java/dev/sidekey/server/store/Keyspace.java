package dev.sidekey.server.store;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.catalog.Catalog;
import dev.sidekey.server.hbase.Internals;
import java.security.SecureRandom;
import java.util.Arrays;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Where the index family's cells lie in a region. This is a stored format.
 *
 * <pre>
 * header row   the region's start key, 00
 * anchor       the start key, eight or more 00, eight random bytes: the generation
 * </pre>
 *
 * <p>There are always more zeros than the end key has there, so that all rows lie in the region.
 */
public final class Keyspace {
  public static final byte[] FAMILY = Bytes.toBytes(Catalog.INDEX_FAMILY);

  /** All our cells have it, so that the later write of a key wins whatever the clock does. */
  static final long TIMESTAMP = 1;

  private static final int MIN_ZEROS = 8;

  /** Leaves room for the longest values within HBase's limit on row keys. */
  private static final int MAX_ANCHOR_BYTES = 20_000;

  private Keyspace() {}

  public static byte[] headerRow(ByteRange region) {
    return ByteRange.justAfter(region.from());
  }

  public static Cell cell(byte[] row, byte[] qualifier, byte[] value) {
    return Internals.cell(row, FAMILY, qualifier, TIMESTAMP, value);
  }

  /** What every anchor in the region starts with; null if the region has no room for entries. */
  public static byte @Nullable [] stem(ByteRange region) {
    byte[] end = region.to();
    int length = region.from().length;
    if (!region.isEndless() && Bytes.startsWith(end, region.from())) {
      while (length < end.length && end[length] == 0) {
        length++;
      }
      if (length == end.length) {
        return null;
      }
    }
    length = Math.max(length + 1, region.from().length + MIN_ZEROS);
    return length > MAX_ANCHOR_BYTES ? null : Arrays.copyOf(region.from(), length);
  }

  /** The anchor of a new generation; empty if the region has no room for entries. */
  public static byte[] newAnchor(ByteRange region) {
    byte[] stem = stem(region);
    return stem == null
        ? new byte[0]
        : Bytes.add(stem, Bytes.toBytes(new SecureRandom().nextLong()));
  }
}
