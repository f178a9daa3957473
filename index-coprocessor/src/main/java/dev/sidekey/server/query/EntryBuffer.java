package dev.sidekey.server.query;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.store.IndexCursor;
import dev.sidekey.shaded.guava.primitives.Ints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The entries of some ranges of one index, in the order of their rows and in bounded memory. If the
 * index has them in another order, each refill reads them all and keeps the least.
 */
final class EntryBuffer implements Candidates {
  private static final Comparator<Entry> BY_ROW =
      (a, b) -> Arrays.compareUnsigned(a.row(), b.row());
  private static final int MIN_IN_ORDER = 8;
  private static final int MAX_IN_ORDER = 1024;
  private static final int MIN_TO_SORT = 1024;
  private static final int MAX_TO_SORT = 1 << 16;

  /** For all the buffers of one plan together, while they sort. */
  private static final int MAX_WEIGHT = 16 << 20;

  private final RegionView view;
  private final int place;
  private final List<ByteRange> spans;
  private final boolean inRowOrder;
  private final ByteRange keys;
  private final int maxWeight;
  private final Pulse pulse;
  private final List<Entry> entries = new ArrayList<>();
  private Predicate<Entry> isIncluded = entry -> true;
  private int capacity;
  private int position;
  private boolean hasMore = true;

  /** The caller expects to take {@code wanted} rows, and its plan has {@code sharers} buffers. */
  EntryBuffer(
      RegionView view,
      int place,
      List<ByteRange> spans,
      boolean inRowOrder,
      ByteRange keys,
      int wanted,
      int sharers,
      Pulse pulse) {
    this.view = view;
    this.place = place;
    this.spans = spans;
    this.inRowOrder = inRowOrder;
    this.keys = keys;
    this.maxWeight = MAX_WEIGHT / sharers;
    this.pulse = pulse;
    this.capacity =
        inRowOrder
            ? Math.min(wanted, sharers == 1 ? MAX_IN_ORDER : MIN_IN_ORDER)
            : Ints.constrainToRange(wanted, MIN_TO_SORT, MAX_TO_SORT);
  }

  /** Leaves out the entries that fail {@code test}. Call it before the first is taken. */
  EntryBuffer filter(Predicate<Entry> test) {
    isIncluded = test;
    return this;
  }

  @Override
  public @Nullable Entry atLeast(byte[] row) throws IOException {
    while (true) {
      while (position < entries.size()
          && Arrays.compareUnsigned(entries.get(position).row(), row) < 0) {
        position++;
      }
      if (position < entries.size()) {
        return entries.get(position);
      }
      if (!hasMore) {
        return null;
      }
      entries.clear();
      position = 0;
      if (inRowOrder) {
        readOn(row);
      } else {
        collectLeast(row);
      }
    }
  }

  private void readOn(byte[] from) throws IOException {
    IndexCursor cursor = view.cursor(place);
    cursor.seek(spans.get(0), from);
    for (int weight = 0; hasMore && entries.size() < capacity && weight < maxWeight; ) {
      pulse.beat();
      Entry entry = cursor.next();
      hasMore = entry != null && keys.endsAfter(entry.row());
      if (entry != null && hasMore && view.holds(entry) && isIncluded.test(entry)) {
        entries.add(entry);
        weight += entry.weight();
      }
    }
    // A part of an intersection stays small, so that it can skip.
    capacity =
        maxWeight < MAX_WEIGHT
            ? capacity
            : Ints.constrainToRange(2 * capacity, MIN_IN_ORDER, MAX_IN_ORDER);
  }

  private void collectLeast(byte[] from) throws IOException {
    IndexCursor cursor = view.cursor(place);
    ByteRange kept = new ByteRange(from, keys.to());
    int weight = 0;
    hasMore = false;
    for (ByteRange span : spans) {
      cursor.seek(span);
      for (Entry entry = cursor.next(); entry != null; entry = cursor.next()) {
        pulse.beat();
        if (!kept.contains(entry.row()) || !view.holds(entry) || !isIncluded.test(entry)) {
          continue;
        }
        entries.add(entry);
        weight += entry.weight();
        if (entries.size() > 1 && (entries.size() >= 2 * capacity || weight > maxWeight)) {
          entries.sort(BY_ROW);
          entries.subList(entries.size() / 2, entries.size()).clear();
          kept = new ByteRange(from, ByteRange.justAfter(entries.get(entries.size() - 1).row()));
          weight = entries.stream().mapToInt(Entry::weight).sum();
          hasMore = true;
        }
      }
    }
    entries.sort(BY_ROW);
    capacity = Math.min(4 * capacity, MAX_TO_SORT);
  }
}
