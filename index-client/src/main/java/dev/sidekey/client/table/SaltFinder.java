package dev.sidekey.client.table;

import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.util.Bytes;

/** Finds the buckets of a randomly salted table that hold some rows. */
record SaltFinder(Table stored, KeyLayout layout) {
  /** Appended keys lie close together, so for this many a scan is cheaper than a Get of each. */
  private static final int KEYS_WORTH_A_SCAN = 32;

  /** For each of the keys that has a row, its stored keys. */
  Map<byte[], List<byte[]>> find(NavigableSet<byte[]> keys) throws IOException {
    List<byte[]> found = new ArrayList<>();
    List<Get> probes = new ArrayList<>();
    for (int bucket = 0; bucket < layout.bucketCount(); bucket++) {
      for (byte[] key : keys.size() < KEYS_WORTH_A_SCAN ? keys : scan(bucket, keys, found)) {
        probes.add(new Get(KeyLayout.inBucket(bucket, key)));
      }
    }
    boolean[] exists = stored.exists(probes);
    for (int i = 0; i < exists.length; i++) {
      if (exists[i]) {
        found.add(probes.get(i).getRow());
      }
    }
    Map<byte[], List<byte[]>> byKey = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (byte[] row : found) {
      byKey.computeIfAbsent(layout.applicationKey(row), first -> new ArrayList<>()).add(row);
    }
    return byKey;
  }

  /** Reads at most as many rows as there are keys, and returns the keys that it did not reach. */
  private Set<byte[]> scan(int bucket, NavigableSet<byte[]> keys, List<byte[]> found)
      throws IOException {
    Scan scan =
        new Scan()
            .withStartRow(KeyLayout.inBucket(bucket, keys.first()))
            .withStopRow(KeyLayout.inBucket(bucket, keys.last()), true)
            .setFilter(new FilterList(new FirstKeyOnlyFilter(), new KeyOnlyFilter()))
            .setLimit(keys.size());
    try (ResultScanner scanner = stored.getScanner(scan)) {
      Result[] rows = scanner.next(keys.size());
      for (Result row : rows) {
        if (keys.contains(layout.applicationKey(row.getRow()))) {
          found.add(row.getRow());
        }
      }
      return rows.length < keys.size()
          ? Set.of()
          : keys.tailSet(layout.applicationKey(rows[rows.length - 1].getRow()), false);
    }
  }
}
