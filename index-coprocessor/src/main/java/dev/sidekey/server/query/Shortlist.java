package dev.sidekey.server.query;

import dev.sidekey.server.entry.Entry;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.hadoop.hbase.util.Bytes;

/** The candidates with the least sort keys above some key, over all regions of a call. */
final class Shortlist {
  private static final long MAX_WEIGHT = 16 << 20;

  private final NavigableMap<byte[], Candidate> bySortKey = new TreeMap<>(Bytes.BYTES_COMPARATOR);
  private final byte[] after;
  private int capacity;
  private long weight;

  /** A row that may match, as the entry that proposed it. */
  record Candidate(byte[] sortKey, RegionReader reader, Entry entry) {
    long weight() {
      return (long) sortKey.length + entry.weight();
    }
  }

  Shortlist(byte[] after, int capacity) {
    this.after = after;
    this.capacity = capacity;
  }

  byte[] after() {
    return after;
  }

  /** If not, it holds all that was offered. */
  boolean isFull() {
    return bySortKey.size() == capacity;
  }

  /** Whether no key at or above {@code bound} could get in. */
  boolean isClosedTo(byte[] bound) {
    return isFull() && Arrays.compareUnsigned(bound, bySortKey.lastKey()) > 0;
  }

  void offer(Candidate candidate) {
    if (Arrays.compareUnsigned(candidate.sortKey, after) <= 0
        || isClosedTo(candidate.sortKey)
        || bySortKey.putIfAbsent(candidate.sortKey, candidate) != null) {
      return;
    }
    weight += candidate.weight();
    while (bySortKey.size() > capacity || (weight > MAX_WEIGHT && bySortKey.size() > 1)) {
      weight -= bySortKey.pollLastEntry().getValue().weight();
      capacity = Math.min(capacity, bySortKey.size());
    }
  }

  List<Candidate> inOrder() {
    return List.copyOf(bySortKey.values());
  }
}
