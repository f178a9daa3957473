package dev.sidekey.schema;

import com.google.common.collect.Lists;
import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import java.util.ArrayList;
import java.util.List;

/** Where a layout stores ranges of the application's keys. */
final class StoredRanges {
  static final int MAX_RANGES = 4096;

  private StoredRanges() {}

  static ByteRanges of(KeyLayout layout, ByteRanges keys) {
    if (keys.equals(ByteRanges.ALL)) {
      return keys;
    }
    ByteRanges stored =
        switch (layout.kind()) {
          case PLAIN -> keys;
          case HASH, HASH_PREFIX, RANDOM_SALT -> inBuckets(layout, keys);
          case REVERSE, REVERSE_BINARY ->
              keys.areSingleValues()
                  ? ByteRanges.of(
                      Lists.transform(
                          keys.list(), key -> ByteRange.only(layout.storedKey(key.from()))))
                  : ByteRanges.ALL;
        };
    return ByteRanges.of(widen(stored.list(), MAX_RANGES));
  }

  private static ByteRanges inBuckets(KeyLayout layout, ByteRanges keys) {
    List<ByteRange> stored = new ArrayList<>();
    List<ByteRange> everywhere = new ArrayList<>();
    for (ByteRange range : keys.list()) {
      int[] buckets = layout.buckets(range);
      if (buckets.length == 1) {
        stored.add(inBucket(buckets[0], range));
      } else {
        everywhere.add(range);
      }
    }
    for (ByteRange range : widen(everywhere, MAX_RANGES / layout.bucketCount())) {
      for (int bucket = 0; bucket < layout.bucketCount(); bucket++) {
        stored.add(inBucket(bucket, range));
      }
    }
    return ByteRanges.of(stored);
  }

  private static ByteRange inBucket(int bucket, ByteRange keys) {
    return new ByteRange(
        KeyLayout.inBucket(bucket, keys.from()),
        keys.isEndless()
            ? ByteRange.afterPrefix(new byte[] {(byte) bucket})
            : KeyLayout.inBucket(bucket, keys.to()));
  }

  /** Joins neighbours, gaps included, until at most {@code limit} ranges are left. */
  private static List<ByteRange> widen(List<ByteRange> sorted, int limit) {
    return sorted.size() <= limit
        ? sorted
        : Lists.transform(
            Lists.partition(sorted, (sorted.size() + limit - 1) / limit),
            run -> new ByteRange(run.get(0).from(), run.get(run.size() - 1).to()));
  }
}
