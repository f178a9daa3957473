package dev.sidekey.server.plan;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** Picks among a plan's options by counting the entries that each would read in one region. */
public record Chooser(Counter counter) {
  /** Counting stops here; beyond it, one option is taken to be as good as another. */
  private static final long MAX_COUNT = 1 << 15;

  private static final long FIRST_COUNT = 64;

  /** About how many entries can be read in the time that fetching one row takes. */
  private static final long ENTRIES_PER_FETCH = 32;

  /** More matches than this are not sorted if an index has them in order. */
  private static final long MAX_TO_SORT = 4096;

  /** Counts a lookup's entries, stopping at or soon after {@code cap}. */
  @FunctionalInterface
  public interface Counter {
    long count(Lookup lookup, long cap) throws IOException;
  }

  /** {@code sparesFetches} says whether a lookup's entries alone answer the query. */
  public Access choose(Access access, Predicate<Lookup> sparesFetches) throws IOException {
    if (access instanceof Access.Union union) {
      return new Access.Union(chooseEach(union.parts()), union.disjunction());
    }
    if (!(access instanceof Access.Choice choice)) {
      return access;
    }
    List<Access> options = new ArrayList<>(chooseEach(choice.options()));
    Predicate<Access> spares =
        option -> option instanceof Lookup lookup && sparesFetches.test(lookup);
    if (options.size() > 1) {
      options.sort(
          Comparator.<Access>comparingInt(option -> -option.settled().size())
              .thenComparing(option -> !spares.test(option)));
      dropOutdone(options);
    }
    return options.size() == 1 ? options.get(0) : cheapest(options, spares);
  }

  /**
   * Whether to read {@code ordered} until {@code wanted} rows match, rather than sort all of {@code
   * other}.
   */
  public boolean prefersOrdered(Lookup ordered, Access other, int wanted) throws IOException {
    if (ordered.settled().containsAll(other.settled()) && !other.settled().isEmpty()) {
      return true;
    }
    long matches = count(other, MAX_TO_SORT);
    // If they are spread evenly, the ordered read takes wanted * its entries / matches.
    long breakEven = Math.min(MAX_COUNT, matches * matches / wanted);
    return matches >= MAX_TO_SORT || count(ordered, breakEven) < breakEven;
  }

  /** At most about {@code cap}. */
  public long count(Access access, long cap) throws IOException {
    if (access instanceof Lookup lookup) {
      return counter.count(lookup, cap);
    }
    if (access instanceof Access.Intersection intersection) {
      return count(intersection.parts().get(0), cap);
    }
    long count = 0;
    for (Access part : ((Access.Union) access).parts()) {
      count += count < cap ? count(part, cap - count) : 0;
    }
    return count;
  }

  private List<Access> chooseEach(List<Access> accesses) throws IOException {
    List<Access> chosen = new ArrayList<>();
    for (Access access : accesses) {
      chosen.add(choose(access, lookup -> false));
    }
    return chosen;
  }

  /** A lookup that settles no more than an earlier one cannot read less. */
  private static void dropOutdone(List<Access> options) {
    for (int i = options.size() - 1; i > 0; i--) {
      Access option = options.get(i);
      if (option instanceof Lookup
          && options.subList(0, i).stream()
              .anyMatch(earlier ->
                  earlier instanceof Lookup && earlier.settled().containsAll(option.settled()))) {
        options.remove(i);
      }
    }
  }

  /** Counts all options up to a growing cap, so that a small one spares counting the large. */
  private Access cheapest(List<Access> options, Predicate<Access> sparesFetches)
      throws IOException {
    for (long cap = FIRST_COUNT; cap <= MAX_COUNT; cap *= 8) {
      Access best = null;
      long least = cap;
      for (Access option : options) {
        long count = count(option, least);
        if (count < least) {
          best = option;
          least = count;
        }
      }
      if (best != null) {
        return sparesFetches.test(best) ? best : narrowed(best, least, options, sparesFetches);
      }
    }
    return sparesFetches.test(options.get(0)) ? options.get(0) : new Access.Intersection(options);
  }

  /** Adds the options whose entries cost less to read than the rows that they may rule out. */
  private Access narrowed(
      Access best, long candidates, List<Access> options, Predicate<Access> sparesFetches)
      throws IOException {
    List<Access> parts = new ArrayList<>(List.of(best));
    long affordable = candidates * ENTRIES_PER_FETCH;
    for (Access option : options) {
      boolean addsNothing =
          option.equals(best)
              || new Access.Intersection(parts).settled().containsAll(option.settled());
      if (candidates < 2 || addsNothing) {
        continue;
      }
      boolean isAffordable = count(option, affordable) < affordable;
      if (isAffordable && sparesFetches.test(option)) {
        return option;
      }
      // Entries in row order are skipped over, however many there are.
      if (isAffordable || (option instanceof Lookup lookup && lookup.isInRowOrder())) {
        parts.add(option);
      }
    }
    return parts.size() == 1 ? best : new Access.Intersection(parts);
  }
}
