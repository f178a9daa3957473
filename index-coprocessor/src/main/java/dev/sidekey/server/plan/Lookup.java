package dev.sidekey.server.plan;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import dev.sidekey.bytes.Tuples;
import dev.sidekey.schema.Condition;
import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.entry.IndexFormat;
import dev.sidekey.shaded.guava.collect.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Ranges of one index: single values of its first columns, then perhaps ranges of the next.
 *
 * @param place the index's place among the region's
 * @param pointColumns how many leading columns have single values
 * @param usedColumns that, and one more if the next column has ranges
 * @param spans in the index's order
 */
public record Lookup(
    int place,
    IndexFormat format,
    int pointColumns,
    int usedColumns,
    List<Span> spans,
    Set<Condition> settled)
    implements Access {
  /** A later column's list of values is not multiplied out beyond this. */
  private static final int MAX_SPANS = 10_000;

  /** Entries whose {@code values} all start with the single values in {@code prefix}. */
  public record Span(byte[] prefix, ByteRange values) {}

  static Lookup of(
      int place, IndexFormat format, Constraints.Allowed first, Constraints constraints) {
    Set<Condition> settled = new HashSet<>();
    List<byte[]> prefixes = List.of(Entry.PLAIN);
    int key = 0;
    for (; key < format.keyColumns().size(); key++) {
      List<Constraints.Allowed> found =
          key == 0 ? List.of(first) : constraints.on(format.keyColumns().get(key));
      if (found.isEmpty()
          || (key > 0
              && (long) prefixes.size() * found.get(0).values().list().size() > MAX_SPANS)) {
        break;
      }
      Constraints.Allowed allowed = found.get(0);
      settled.addAll(allowed.by());
      if (!allowed.values().areSingleValues()) {
        return new Lookup(
            place,
            format,
            key,
            key + 1,
            ranged(prefixes, allowed.values(), format.isDescending(key)),
            settled);
      }
      prefixes = extended(prefixes, allowed, format, key);
    }
    return new Lookup(
        place,
        format,
        key,
        key,
        List.copyOf(
            Lists.transform(prefixes, prefix -> new Span(prefix, ByteRange.startingWith(prefix)))),
        settled);
  }

  private static List<byte[]> extended(
      List<byte[]> prefixes, Constraints.Allowed points, IndexFormat format, int key) {
    // Long values may be cut to the same component.
    Set<byte[]> longer = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    for (byte[] prefix : prefixes) {
      points
          .values()
          .list()
          .forEach(point -> longer.add(Bytes.add(prefix, format.component(key, point.from()))));
      if (points.missing()) {
        longer.add(Bytes.add(prefix, format.component(key, null)));
      }
    }
    return List.copyOf(longer);
  }

  private static List<Span> ranged(List<byte[]> prefixes, ByteRanges values, boolean descending) {
    List<ByteRange> tails = new ArrayList<>();
    for (ByteRange range : values.list()) {
      // A cut end stands for every value that starts with it, some of them within the range.
      byte[] to = IndexFormat.cut(range.to());
      tails.add(
          Tuples.range(
              new ByteRange(
                  IndexFormat.cut(range.from()),
                  to.length < range.to().length ? ByteRange.justAfter(to) : to),
              descending));
    }
    List<Span> spans = new ArrayList<>();
    ByteRanges merged = ByteRanges.of(tails);
    for (byte[] prefix : prefixes) {
      merged
          .list()
          .forEach(tail ->
              spans.add(
                  new Span(
                      prefix,
                      new ByteRange(
                          Bytes.add(prefix, tail.from()), Bytes.add(prefix, tail.to())))));
    }
    return spans;
  }

  /** Whether its entries all have the same values, and so come in the order of their rows. */
  public boolean isInRowOrder() {
    return spans.size() == 1 && pointColumns == format.keyColumns().size();
  }

  /** Whether no row can have two of its entries. */
  public boolean hasDistinctRows() {
    return !format.index().isOnElements() || (spans.size() == 1 && pointColumns > 0);
  }

  @Override
  public Stream<Lookup> lookups() {
    return Stream.of(this);
  }

  /** It names no values, so it may be logged. */
  @Override
  public String toString() {
    return IntStream.range(0, usedColumns)
        .mapToObj(
            key -> format.keyColumns().get(key).label() + (key < pointColumns ? " =" : " range"))
        .collect(Collectors.joining(", ", "index " + format.index().name() + " (", ")"));
  }
}
