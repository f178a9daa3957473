package dev.sidekey.server.query;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.schema.Condition;
import dev.sidekey.server.call.Assignment;
import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.hbase.RowScanner;
import dev.sidekey.server.plan.Access;
import dev.sidekey.server.plan.Chooser;
import dev.sidekey.server.plan.Lookup;
import dev.sidekey.server.plan.OrderedLookup;
import dev.sidekey.server.plan.SortOrder;
import dev.sidekey.server.region.LiveIndex;
import dev.sidekey.shaded.guava.math.LongMath;
import dev.sidekey.shaded.guava.primitives.Ints;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.Messages;
import java.io.Closeable;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.jspecify.annotations.Nullable;

/** One region's plan for a query, and its matches at one snapshot. */
final class RegionReader implements Closeable {
  private static final int BEATS_PER_CHECKPOINT = 128;

  /** Fewer entries than this are always read and sorted. */
  private static final int MIN_DENSE_ENTRIES = 4096;

  /** With this many entries for each row of a page, scanning may fill the page sooner. */
  private static final int DENSE_ENTRIES_PER_ROW = 32;

  /** Scanning goes on while at least one row in so many matches. */
  private static final int DENSE_ROWS_PER_MATCH = 16;

  private static final int MAX_PAGE_ROWS = 10_000;
  private static final Access NOTHING = new Access.Union(List.of(), Condition.any(List.of()));

  final RegionView view;
  final Access access;
  final @Nullable OrderedLookup ordered;
  final Matcher matcher;

  /** The assignment's keys that the plan's indexes cover, and the rest. */
  final @Nullable ByteRange indexed;

  final @Nullable ByteRange unindexed;

  private final QueryContext context;
  private final Assignment assignment;
  private final Chooser chooser;
  private int beats;

  /** Takes matches, and says whether it wants more. */
  interface Sink {
    boolean accept(Matcher.Match match) throws IOException;

    /** Whether the work may stop after a row that did not match. */
    boolean mayPause();
  }

  static RegionReader open(QueryContext context, Assignment assignment) throws IOException {
    RegionView view = new RegionView(assignment.region());
    try {
      return new RegionReader(context, assignment, view);
    } catch (IOException | RuntimeException e) {
      view.close();
      throw e;
    }
  }

  private RegionReader(QueryContext context, Assignment assignment, RegionView view)
      throws IOException {
    this.context = context;
    this.assignment = assignment;
    this.view = view;
    this.chooser = new Chooser(view::count);
    view.state.checkKnownFormat();
    Access.Choice options = context.options(view.region);
    boolean usesIndexes =
        options != null && view.state.holdsEntries() && context.seesIndexedValues();
    boolean explains = context.question.message.getExplain();
    if (options == null
        || !usesIndexes
        || isOutOfScope()
        || (!explains && view.rulesOut(options))) {
      access = NOTHING;
      ordered = null;
    } else {
      Access cheapest = chooser.choose(preferBuilt(options), context.question::isAnsweredBy);
      ordered = chooseOrdered(preferBuilt(options), cheapest);
      access = ordered == null ? cheapest : ordered.lookup();
      context.notePlan(access);
    }
    matcher = new Matcher(context, view, access);
    LiveIndex leastBuilt = view.state.isBuilt() ? null : leastBuilt(access);
    byte[] watermark =
        !usesIndexes ? Entry.PLAIN : leastBuilt == null ? null : leastBuilt.watermark();
    unindexed =
        watermark == null
            ? null
            : assignment.keys().intersect(new ByteRange(watermark, Entry.PLAIN));
    indexed =
        access.equals(NOTHING) || (watermark != null && watermark.length == 0)
            ? null
            : watermark == null
                ? assignment.keys()
                : assignment.keys().intersect(new ByteRange(Entry.PLAIN, watermark));
    if (leastBuilt != null && unindexed != null && !context.question.message.getPlanOnly()) {
      context.admitUnindexed(view.region, leastBuilt);
    }
  }

  private boolean isOutOfScope() {
    return context.question.scope.isNarrow()
        && context.question.scope.within(assignment.keys()).isEmpty();
  }

  /** An index that is still building is used only if no other serves. */
  private Access.Choice preferBuilt(Access.Choice choice) {
    if (view.state.isBuilt()) {
      return choice;
    }
    List<Access> built =
        choice.options().stream().filter(option -> leastBuilt(option) == null).toList();
    return built.isEmpty() ? choice : new Access.Choice(built);
  }

  private @Nullable LiveIndex leastBuilt(Access plan) {
    LiveIndex least = null;
    for (int place : RegionView.placesOf(plan)) {
      LiveIndex index = view.index(place);
      byte[] watermark = index.watermark();
      if (watermark != null && (least == null || least.hasIndexed(watermark))) {
        least = index;
      }
    }
    return least;
  }

  private @Nullable OrderedLookup chooseOrdered(Access.Choice choice, Access cheapest)
      throws IOException {
    if (context.question.order.isEmpty() || context.isRestricted()) {
      return null;
    }
    SortOrder order = new SortOrder(context.question.order);
    OrderedLookup best =
        choice.options().stream()
            .map(option -> option instanceof Lookup lookup ? OrderedLookup.of(lookup, order) : null)
            .filter(Objects::nonNull)
            .max(
                Comparator.<OrderedLookup>comparingInt(option -> option.lookup().settled().size())
                    .thenComparingInt(OrderedLookup::sortedColumns)
                    .thenComparing(OrderedLookup::total)
                    .thenComparing(option -> context.question.isAnsweredBy(option.lookup()))
                    .thenComparing(option -> !option.reversed()))
            .orElse(null);
    int wanted =
        Ints.constrainToRange(context.question.message.getRows().getMaxRows(), 1, MAX_PAGE_ROWS);
    return best != null && chooser.prefersOrdered(best.lookup(), cheapest, wanted) ? best : null;
  }

  /**
   * Gives {@code sink} the matches in key order. Returns the last row that it dealt with if it
   * stopped early, or null once the assignment is done.
   */
  byte @Nullable [] read(int wanted, Sink sink) throws IOException {
    ByteRange keys = indexed;
    if (keys != null && isDense(wanted)) {
      Scanned scanned = scan(keys, sink, 2L * Math.min(wanted, MAX_PAGE_ROWS) + 256);
      if (scanned.paused) {
        return scanned.lastRow;
      }
      keys =
          scanned.lastRow == null
              ? null
              : keys.intersect(new ByteRange(ByteRange.justAfter(scanned.lastRow), Entry.PLAIN));
    }
    byte[] last =
        keys == null
            ? null
            : follow(Candidates.of(view, access, keys, wanted, this::beat), keys, sink);
    return last != null ? last : readUnindexed(sink);
  }

  /** The matches that have no entries: marked rows, and those above the watermark. */
  void readWithoutEntries(Sink sink) throws IOException {
    if (indexed != null) {
      follow(Candidates.union(Candidates.marks(view, access, indexed, this::beat)), indexed, sink);
    }
    readUnindexed(sink);
  }

  /** The matches among the rows that have recheck entries in {@code lookup}, each once. */
  void readRechecked(Lookup lookup, ByteRange keys, Sink sink) throws IOException {
    List<ByteRange> spans = view.spans(lookup).stream().map(Lookup.Span::values).toList();
    follow(
        new EntryBuffer(view, lookup.place(), spans, false, keys, Integer.MAX_VALUE, 1, this::beat)
            .filter(Entry::isRecheck),
        keys,
        sink);
  }

  private byte @Nullable [] readUnindexed(Sink sink) throws IOException {
    return unindexed == null ? null : scan(unindexed, sink, Long.MAX_VALUE).lastRow;
  }

  private byte @Nullable [] follow(Candidates candidates, ByteRange keys, Sink sink)
      throws IOException {
    for (Entry entry = candidates.atLeast(keys.from());
        entry != null;
        entry = candidates.atLeast(ByteRange.justAfter(entry.row()))) {
      beat();
      Matcher.Match match = matcher.match(entry);
      // A marked row may have no cell that the caller can see, and then its key must not end a
      // page.
      if ((entry.isExact() || matcher.sawLastRow()) && !goesOn(match, sink)) {
        return entry.row();
      }
    }
    return null;
  }

  private record Scanned(byte @Nullable [] lastRow, boolean paused) {}

  /** Scans {@code allowance} rows, and some more for each that matches. */
  private Scanned scan(ByteRange keys, Sink sink, long allowance) throws IOException {
    long left = allowance;
    for (ByteRange piece : context.question.scope.within(keys)) {
      beat();
      try (RowScanner rows = view.snapshot().scanner(context.template(view.region.host()), piece)) {
        for (List<Cell> cells = rows.next(); !cells.isEmpty(); cells = rows.next()) {
          beat();
          context.rowsScanned.increment();
          byte[] row = CellUtil.cloneRow(cells.get(0));
          Matcher.Match match = matcher.check(row, cells);
          boolean paused = !goesOn(match, sink);
          left = LongMath.saturatedAdd(left, match == null ? -1 : DENSE_ROWS_PER_MATCH);
          if (paused || left <= 0) {
            return new Scanned(row, paused);
          }
        }
      }
    }
    return new Scanned(null, false);
  }

  /** Where a page ends tells the client a key, so it must be one that the client may see. */
  private boolean goesOn(Matcher.@Nullable Match match, Sink sink) throws IOException {
    return match != null ? sink.accept(match) : context.isRestricted() || !sink.mayPause();
  }

  /** Whether each page would have to read and sort far more entries than it returns rows. */
  private boolean isDense(int wanted) throws IOException {
    long many =
        Math.max(MIN_DENSE_ENTRIES, (long) DENSE_ENTRIES_PER_ROW * Math.min(wanted, MAX_PAGE_ROWS));
    return access instanceof Lookup lookup
        && !lookup.isInRowOrder()
        && !context.isRestricted()
        && view.count(lookup, many) >= many;
  }

  void beat() throws IOException {
    if (++beats % BEATS_PER_CHECKPOINT == 0) {
      context.call.checkpoint(view.region.host());
    }
  }

  /**
   * The answer's frame, for the keys up to {@code lastRow}; with null, all. It throws if the region
   * changed.
   */
  Calls.Part.Builder part(byte @Nullable [] lastRow) throws IOException {
    view.validate();
    Calls.Part.Builder part = assignment.part();
    if (lastRow != null) {
      part.setCovered(
          Messages.of(new ByteRange(assignment.keys().from(), ByteRange.justAfter(lastRow))));
    }
    return context.question.message.getExplain() ? part.setPlan(describe()) : part;
  }

  private String describe() {
    if (context.isRestricted()) {
      return "not shown, since it depends on cells that may be hidden from you";
    }
    if (access.equals(NOTHING) && unindexed != null) {
      return context.question.scope.isNarrow() ? "read rows by key" : "scan every row";
    }
    return (ordered == null ? access : ordered)
        + (matcher.isIndexOnly() ? "; no rows fetched" : "; fetch and check rows")
        + (ordered == null && !context.question.order.isEmpty() ? "; sort" : "")
        + (unindexed == null ? "" : "; scan the rows not yet indexed");
  }

  @Override
  public void close() throws IOException {
    context.entriesRead.add(view.entriesRead());
    try (view) {
      matcher.close();
    }
  }
}
