package dev.sidekey.server.query;

import static java.util.Objects.requireNonNull;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.Tuples;
import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.entry.IndexFormat;
import dev.sidekey.server.plan.Lookup;
import dev.sidekey.server.plan.OrderedLookup;
import dev.sidekey.server.plan.SortOrder;
import dev.sidekey.server.store.IndexCursor;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Offers one region's candidates to a shortlist, reading no further than could still get in. */
record Offerer(RegionReader reader, SortOrder order, Shortlist shortlist)
    implements RegionReader.Sink {
  private static final byte[] MISSING = Tuples.component(null, false);

  void offerAll() throws IOException {
    OrderedLookup ordered = reader.ordered;
    if (ordered == null) {
      reader.read(Integer.MAX_VALUE, this);
      return;
    }
    for (Lookup.Span span :
        reader.indexed == null ? List.<Lookup.Span>of() : reader.view.spans(ordered.lookup())) {
      OrderedLookup.Start start = ordered.startAfter(span, shortlist.after());
      if (start != null && (!ordered.reversed() || offerBackwards(ordered, span, start))) {
        // Missing values come last in both directions.
        offerForwards(
            ordered,
            ordered.reversed()
                ? span.values().intersect(ByteRange.startingWith(Bytes.add(span.prefix(), MISSING)))
                : span.values(),
            start);
      }
    }
    reader.readWithoutEntries(this);
  }

  @Override
  public boolean accept(Matcher.Match match) {
    // As a mark, so that the row is read again should it make the page.
    shortlist.offer(
        new Shortlist.Candidate(
            order.keyOf(match.values(), match.row()), reader, Entry.mark(match.row())));
    return true;
  }

  @Override
  public boolean mayPause() {
    return false;
  }

  /**
   * Goes through the present values from the last, and says whether later rows could still get in.
   */
  private boolean offerBackwards(OrderedLookup ordered, Lookup.Span span, OrderedLookup.Start start)
      throws IOException {
    Lookup lookup = ordered.lookup();
    byte[] missing = Bytes.add(span.prefix(), MISSING);
    if (Bytes.startsWith(start.values(), missing)) {
      return true;
    }
    byte[] below =
        least(
            span.values().to(),
            start.values().length > span.prefix().length
                ? ByteRange.afterPrefix(start.values())
                : missing);
    while (true) {
      reader.beat();
      byte[] previous = reader.view.cursor(lookup.place()).valuesBefore(below);
      if (previous == null || Arrays.compareUnsigned(previous, span.values().from()) < 0) {
        return true;
      }
      below = Arrays.copyOf(previous, lookup.format().offset(previous, lookup.pointColumns() + 1));
      boolean resumes = Arrays.equals(below, start.values());
      if (!offerForwards(
          ordered,
          ByteRange.startingWith(below),
          resumes ? start : new OrderedLookup.Start(below, Entry.PLAIN))) {
        return false;
      }
    }
  }

  /** Says whether rows that sort after these could still get in. */
  private boolean offerForwards(
      OrderedLookup ordered, @Nullable ByteRange values, OrderedLookup.Start start)
      throws IOException {
    ByteRange rest =
        values == null ? null : values.intersect(new ByteRange(start.values(), Entry.PLAIN));
    if (rest == null) {
      return true;
    }
    IndexFormat format = ordered.lookup().format();
    boolean entriesTellOrder =
        ordered.total() || order.keys().stream().allMatch(key -> format.tells(key.column()));
    IndexCursor cursor = reader.view.cursor(ordered.lookup().place());
    cursor.seek(rest, Arrays.equals(rest.from(), start.values()) ? start.row() : Entry.PLAIN);
    for (Entry entry = cursor.next(); entry != null; entry = cursor.next()) {
      reader.beat();
      byte[] bound = ordered.lowerBound(entry);
      if (shortlist.isClosedTo(bound)) {
        return false;
      }
      if (!requireNonNull(reader.indexed).contains(entry.row())
          || !reader.view.holds(entry)
          || !reader.matcher.mayMatch(entry)) {
        continue;
      }
      if (entry.isExact() && entriesTellOrder) {
        shortlist.offer(
            new Shortlist.Candidate(
                ordered.total()
                    ? bound
                    : order.keyOf(reader.matcher.valuesOf(format, entry), entry.row()),
                reader,
                entry));
      } else {
        Matcher.Match match = reader.matcher.fetch(entry.row());
        if (match != null) {
          accept(match);
        }
      }
    }
    return true;
  }

  private static byte[] least(byte[] a, byte[] b) {
    return Arrays.compareUnsigned(a, b) <= 0 ? a : b;
  }
}
