package dev.sidekey.server.query;

import static dev.sidekey.shaded.guava.base.Preconditions.checkArgument;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.catalog.Setting;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.server.call.Assignment;
import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.plan.Lookup;
import dev.sidekey.server.store.IndexCursor;
import dev.sidekey.shaded.guava.collect.Lists;
import dev.sidekey.shaded.protobuf.ByteString;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.Messages;
import dev.sidekey.wire.Protocol;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One region's count of matches, with their sum or their counts per value if asked. */
final class Aggregation implements RegionReader.Sink {
  private static final int MAX_GROUP_BYTES = 16 << 20;
  private static final long GROUP_OVERHEAD_BYTES = 16;

  private final QueryContext context;
  private final @Nullable Column<?> summed;
  private final @Nullable Column<?> grouped;
  private final AtomicLong groupBytes;
  private final int maxGroups;
  private final Map<ByteString, Long> groups = new HashMap<>();
  private BigDecimal sum = BigDecimal.ZERO;
  private long count;
  private boolean resumable = true;
  private boolean hasSkippedRechecks;

  private Aggregation(QueryContext context, AtomicLong groupBytes) {
    Calls.Aggregate wanted = context.question.message.getAggregate();
    this.context = context;
    this.groupBytes = groupBytes;
    this.maxGroups = (int) context.settings.get(Setting.MAX_GROUPS);
    this.summed = wanted.hasSum() ? Messages.column(wanted.getSum()) : null;
    this.grouped = wanted.hasGroupBy() ? Messages.column(wanted.getGroupBy()) : null;
    checkArgument(
        summed == null || summed.type().isNumber(),
        "Only numbers have a sum, and %s is not one",
        summed);
  }

  static Calls.Response.Builder serve(QueryContext context) throws IOException {
    AtomicLong groupBytes = new AtomicLong();
    return context.call.serve(
        !context.isRestricted(),
        assignment ->
            groupBytes.get() > MAX_GROUP_BYTES
                ? null
                : new Aggregation(context, groupBytes).of(assignment));
  }

  private Calls.Part.Builder of(Assignment assignment) throws IOException {
    try (RegionReader reader = RegionReader.open(context, assignment)) {
      byte[] lastRow = null;
      if (reader.indexed != null
          && reader.access instanceof Lookup lookup
          && lookup.hasDistinctRows()
          && reader.matcher.isIndexOnly()) {
        resumable = false;
        readEntries(reader, lookup, reader.indexed);
        if (hasSkippedRechecks) {
          reader.readRechecked(lookup, reader.indexed, this);
        }
        reader.readWithoutEntries(this);
      } else {
        lastRow = reader.read(Integer.MAX_VALUE, this);
      }
      Calls.Part.Builder part = reader.part(lastRow).setCount(count).setMaxGroups(maxGroups);
      context.rowsReturned.add(count);
      groups.forEach((value, rows) ->
          part.addGroups(Calls.Part.Group.newBuilder().setValue(value).setCount(rows)));
      return summed == null ? part : part.setSum(sum.toString());
    }
  }

  /** No order is needed, so entries are taken as the index has them. */
  private void readEntries(RegionReader reader, Lookup lookup, ByteRange keys) throws IOException {
    IndexCursor cursor = reader.view.cursor(lookup.place());
    boolean byTotals =
        !context.question.needsValues()
            && reader.matcher.acceptsAllExact()
            && keys.equals(reader.view.region.host().keys());
    for (Lookup.Span span : reader.view.spans(lookup)) {
      if (byTotals) {
        count += cursor.count(span.values(), Long.MAX_VALUE, entry -> match(reader, entry) != null);
        continue;
      }
      cursor.seek(span.values());
      for (Entry entry = cursor.next(); entry != null; entry = cursor.next()) {
        Matcher.Match match = keys.contains(entry.row()) ? match(reader, entry) : null;
        if (match != null) {
          accept(match);
        }
      }
    }
  }

  private Matcher.@Nullable Match match(RegionReader reader, Entry entry) throws IOException {
    reader.beat();
    if (!reader.view.holds(entry)) {
      return null;
    }
    // A row may have several of these, so they are left to a pass in the order of rows.
    hasSkippedRechecks |= entry.isRecheck();
    return entry.isRecheck() ? null : reader.matcher.match(entry);
  }

  @Override
  public boolean accept(Matcher.Match match) throws IOException {
    count++;
    if (summed != null) {
      for (byte[] value : valuesOf(summed, match)) {
        sum = sum.add(asDecimal(summed, value));
      }
    }
    if (grouped != null) {
      for (ByteString value :
          new HashSet<>(Lists.transform(valuesOf(grouped, match), Messages::wrap))) {
        boolean isNew = groups.merge(value, 1L, Long::sum) == 1;
        if (isNew && groups.size() > maxGroups) {
          throw Protocol.tooManyGroups(maxGroups);
        }
        if (isNew
            && groupBytes.addAndGet(value.size() + GROUP_OVERHEAD_BYTES) > 2L * MAX_GROUP_BYTES) {
          throw new RefusedException(
              RefusedException.Reason.LIMIT,
              "The different values to count take more than "
                  + (MAX_GROUP_BYTES >> 20)
                  + " MiB in one region; narrow the condition");
        }
      }
    }
    return !mayPause();
  }

  @Override
  public boolean mayPause() {
    return resumable && context.call.isSliceOver();
  }

  private static List<byte[]> valuesOf(Column<?> column, Matcher.Match match) {
    return Objects.requireNonNullElse(match.values().of(column), List.of());
  }

  /**
   * A float counts as the decimal that it prints as, so that the sum does not depend on the order.
   */
  private static BigDecimal asDecimal(Column<?> column, byte[] sortable) {
    Object number = column.type().fromSortable(sortable);
    if (number instanceof BigDecimal decimal) {
      return decimal;
    }
    if (column.type().isInteger()) {
      return BigDecimal.valueOf(((Number) number).longValue());
    }
    checkArgument(
        Double.isFinite(((Number) number).doubleValue()),
        "Cannot sum %s: a matching row holds %s",
        column.label(),
        number);
    return new BigDecimal(number.toString());
  }
}
