package dev.sidekey.server.query;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.plan.Access;
import dev.sidekey.server.plan.Lookup;
import dev.sidekey.server.store.IndexCursor;
import dev.sidekey.shaded.guava.collect.Lists;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Candidate rows in key order, each as the entry that proposed it. It can skip ahead. */
@FunctionalInterface
interface Candidates {
  /** The first candidate at or after {@code row}, which never decreases from call to call. */
  @Nullable Entry atLeast(byte[] row) throws IOException;

  /** Called often while entries are read; it may throw to end the work. */
  @FunctionalInterface
  interface Pulse {
    void beat() throws IOException;
  }

  /**
   * The candidates of {@code access} in {@code keys}, and the rows that its indexes have marked.
   */
  static Candidates of(RegionView view, Access access, ByteRange keys, int wanted, Pulse pulse)
      throws IOException {
    int share = access instanceof Lookup ? 1 : (int) Math.max(1, access.lookups().count());
    List<Candidates> all = marks(view, access, keys, pulse);
    all.add(entries(view, access, keys, wanted, share, pulse));
    return union(all);
  }

  static List<Candidates> marks(RegionView view, Access access, ByteRange keys, Pulse pulse)
      throws IOException {
    List<Candidates> marks = new ArrayList<>();
    for (int place : RegionView.placesOf(access)) {
      if (view.mayHaveMarks(place)) {
        marks.add(
            new EntryBuffer(view, place, List.of(IndexCursor.MARKS), true, keys, 1, 1, pulse));
      }
    }
    return marks;
  }

  private static Candidates entries(
      RegionView view, Access access, ByteRange keys, int wanted, int share, Pulse pulse)
      throws IOException {
    if (access instanceof Lookup lookup) {
      List<ByteRange> spans = Lists.transform(view.spans(lookup), Lookup.Span::values);
      return new EntryBuffer(
          view, lookup.place(), spans, lookup.isInRowOrder(), keys, wanted, share, pulse);
    }
    List<Candidates> parts = new ArrayList<>();
    for (Access part :
        access instanceof Access.Union union
            ? union.parts()
            : ((Access.Intersection) access).parts()) {
      parts.add(entries(view, part, keys, wanted, share, pulse));
    }
    return access instanceof Access.Union ? union(parts) : intersection(parts);
  }

  static Candidates union(List<Candidates> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    return row -> {
      Entry least = null;
      for (Candidates part : parts) {
        Entry entry = part.atLeast(row);
        if (entry != null
            && (least == null || Arrays.compareUnsigned(entry.row(), least.row()) < 0)) {
          least = entry;
        }
      }
      return least;
    };
  }

  /** The candidate is inexact if any part's entry is. */
  private static Candidates intersection(List<Candidates> parts) {
    return from -> {
      byte[] row = from;
      Entry agreed = null;
      for (int i = 0, agreeing = 0;
          agreeing < parts.size();
          i = (i + 1) % parts.size(), agreeing++) {
        Entry entry = parts.get(i).atLeast(row);
        if (entry == null) {
          return null;
        }
        if (!Arrays.equals(entry.row(), row)) {
          row = entry.row();
          agreeing = 0;
        }
        agreed = agreeing == 0 || !entry.isExact() ? entry : agreed;
      }
      return agreed;
    };
  }
}
