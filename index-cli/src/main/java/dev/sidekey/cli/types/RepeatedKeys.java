package dev.sidekey.cli.types;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Finds a key that occurs twice, by dealing the keys into parts that each fit in memory. */
final class RepeatedKeys {
  /** Small parts stay in the processor's cache. */
  private static final long PART_BYTES = 4 << 20;

  private static final int MOST_PARTS = 256;
  private static final int DEEPEST = 3;

  record Repeat(byte[] key, long firstLine, long line) {}

  private final long partBytes;
  private @Nullable Repeat first;

  RepeatedKeys() {
    this(PART_BYTES);
  }

  RepeatedKeys(long partBytes) {
    this.partBytes = partBytes;
  }

  /** The repeat on the earliest line, among the row keys that {@code fields} stand for. */
  @Nullable Repeat first(KeyList fields, IOFunction<KeyList.Key, byte[]> rowKey)
      throws IOException {
    search(fields, rowKey, 0);
    return first;
  }

  private void search(KeyList keys, IOFunction<KeyList.Key, byte[]> rowKey, int depth)
      throws IOException {
    // Only copies of one key stay together that long, and they take no memory.
    if (keys.memoryNeeded() <= 2 * partBytes || depth == DEEPEST) {
      searchInMemory(keys, rowKey);
      return;
    }
    List<KeyList> parts = new ArrayList<>();
    try (Closeable _ = () -> IOUtils.close(parts.toArray(Closeable[]::new))) {
      while (parts.size() < Math.min(MOST_PARTS, keys.memoryNeeded() / partBytes + 1)) {
        parts.add(new KeyList());
      }
      keys.forEach(key -> {
        byte[] bytes = rowKey.apply(key);
        int hash = MurmurHash3.hash32x86(bytes, 0, bytes.length, depth);
        parts.get(Math.floorMod(hash, parts.size())).add(bytes, key.line());
      });
      for (KeyList part : parts) {
        search(part, KeyList.Key::bytes, depth + 1);
      }
    }
  }

  private void searchInMemory(KeyList keys, IOFunction<KeyList.Key, byte[]> rowKey)
      throws IOException {
    Map<Bytes, Long> seen = new HashMap<>();
    keys.forEach(key -> {
      byte[] bytes = rowKey.apply(key);
      Long earlier = seen.putIfAbsent(new Bytes(bytes), key.line());
      if (earlier != null && (first == null || key.line() < first.line)) {
        first = new Repeat(bytes, earlier, key.line());
      }
    });
  }
}
