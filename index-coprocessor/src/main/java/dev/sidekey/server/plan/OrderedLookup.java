package dev.sidekey.server.plan;

import static java.util.Objects.requireNonNull;

import dev.sidekey.bytes.Tuples;
import dev.sidekey.schema.Order;
import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.entry.IndexFormat;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A lookup whose spans each yield rows in a query's order, or at least in that of its first
 * columns.
 *
 * @param sortedColumns how many of the order's columns a span's entries are sorted by
 * @param reversed whether the values of the first column without a single value are read backwards;
 *     the entries of one such value are still read forwards
 * @param total whether entries of equal values in those columns come in the order of their rows
 */
public record OrderedLookup(
    Lookup lookup, SortOrder order, int sortedColumns, boolean reversed, boolean total) {
  /** Where in a span to start: at these values, and among equal ones at this row. */
  public record Start(byte[] values, byte[] row) {}

  /** Null if the index's order is of no help. */
  public static @Nullable OrderedLookup of(Lookup lookup, SortOrder order) {
    IndexFormat format = lookup.format();
    int nextKey = lookup.pointColumns();
    boolean reversed = false;
    int sorted = 0;
    for (Order wanted : order.keys()) {
      int key = format.keyColumns().indexOf(wanted.column());
      if (key < 0 || key > nextKey || (key >= lookup.pointColumns() && key < nextKey)) {
        break;
      }
      if (key == nextKey) {
        boolean opposed = wanted.isDescending() != format.isDescending(key);
        if (reversed || (opposed && key > lookup.pointColumns())) {
          break;
        }
        reversed = opposed;
        nextKey++;
      }
      sorted++;
    }
    boolean total = sorted == order.keys().size() && nextKey == format.keyColumns().size();
    return sorted == 0 ? null : new OrderedLookup(lookup, order, sorted, reversed, total);
  }

  /** No more than the sort key of this entry's row, or of any that follows it in its span. */
  public byte[] lowerBound(Entry entry) {
    byte[] bound = Entry.PLAIN;
    for (Order wanted : order.keys().subList(0, sortedColumns)) {
      byte[] value = lookup.format().keyValue(entry.values(), keyOf(wanted));
      bound = Bytes.add(bound, Tuples.component(value, wanted.isDescending()));
      if (!IndexFormat.isWhole(value)) {
        return Arrays.copyOf(bound, bound.length - 1);
      }
    }
    return total ? Bytes.add(bound, entry.row()) : bound;
  }

  /**
   * A place in {@code span} before which all rows sort at or below the key {@code after}. Its
   * values are just the span's prefix if that is the span's start. Null if the whole span does.
   */
  public @Nullable Start startAfter(Lookup.Span span, byte[] after) {
    byte[] values = span.prefix();
    if (after.length == 0) {
      return new Start(values, Entry.PLAIN);
    }
    List<byte @Nullable []> parts = order.partsOf(after);
    for (int i = 0; i < sortedColumns; i++) {
      Order wanted = order.keys().get(i);
      int key = keyOf(wanted);
      byte[] passed = parts.get(i);
      if (key >= lookup.pointColumns()) {
        values = Bytes.add(values, lookup.format().component(key, passed));
        if (!IndexFormat.isWhole(passed)) {
          return new Start(values, Entry.PLAIN);
        }
        continue;
      }
      byte[] fixed = lookup.format().keyValue(span.prefix(), key);
      int comparison =
          Arrays.compareUnsigned(
              Tuples.component(fixed, wanted.isDescending()),
              Tuples.component(passed, wanted.isDescending()));
      if (comparison != 0 || !IndexFormat.isWhole(fixed)) {
        boolean allPassed =
            comparison < 0 && IndexFormat.isWhole(fixed) && values.length == span.prefix().length;
        return allPassed ? null : new Start(values, Entry.PLAIN);
      }
    }
    return new Start(values, total ? requireNonNull(parts.get(parts.size() - 1)) : Entry.PLAIN);
  }

  private int keyOf(Order wanted) {
    return lookup.format().keyColumns().indexOf(wanted.column());
  }

  @Override
  public String toString() {
    return lookup + (reversed ? ", read backwards" : ", read in order");
  }
}
