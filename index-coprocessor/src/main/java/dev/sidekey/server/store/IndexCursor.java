package dev.sidekey.server.store;

import static dev.sidekey.shaded.guava.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.server.entry.Entry;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index's present entries in one region, merged from its runs. An earlier run overrides a later.
 */
public final class IndexCursor implements Closeable {
  /** Every entry but the unsure marks and the recheck lists. */
  public static final ByteRange ALL_VALUES = new ByteRange(new byte[] {1}, new byte[] {3});

  public static final ByteRange MARKS = ByteRange.only(Entry.MARK);

  private final Run[] runs;
  private final ByteRange regionKeys;
  private ByteRange span = ALL_VALUES;
  private long entriesRead;

  /** Says whether an entry that is not plain counts. */
  @FunctionalInterface
  public interface Judge {
    boolean counts(Entry entry) throws IOException;
  }

  IndexCursor(List<Run> runs, ByteRange regionKeys) {
    this.runs = runs.toArray(new Run[0]);
    this.regionKeys = regionKeys;
  }

  /**
   * Starts on the entries whose values lie in {@code values}; among the least, at {@code firstRow}.
   */
  public void seek(ByteRange values, byte[] firstRow) throws IOException {
    span = values;
    for (Run run : runs) {
      run.seek(values.from(), firstRow);
    }
  }

  public void seek(ByteRange values) throws IOException {
    seek(values, Entry.PLAIN);
  }

  /** The next entry of the span, or null. */
  public @Nullable Entry next() throws IOException {
    Entry entry = step();
    while (entry != null && !isPresent(entry)) {
      entry = step();
    }
    return entry;
  }

  /**
   * Counts the entries in {@code values}, by the packs' totals where it can. It stops soon after
   * {@code cap}.
   */
  public long count(ByteRange values, long cap, Judge judge) throws IOException {
    checkArgument(!values.isEndless());
    seek(values);
    PackedRun packs =
        runs.length > 0
                && runs.length <= 2
                && runs[runs.length - 1] instanceof PackedRun own
                && !own.inherited
            ? own
            : null;
    long count = 0;
    while (count < cap) {
      if (packs != null) {
        Entry loose = runs.length == 1 ? null : runs[0].peek();
        boolean looseFirst = loose != null && values.endsAfter(loose.values());
        Entry limit =
            looseFirst ? requireNonNull(loose) : new Entry(values.to(), Entry.PLAIN, Entry.PLAIN);
        count += packs.skipPlain(limit.values(), limit.row(), cap - count);
        if (!looseFirst && packs.isInPlainPack()) {
          break;
        }
      }
      Entry entry = step();
      if (entry == null) {
        break;
      }
      if (isPresent(entry) && (entry.payload().length == 0 || judge.counts(entry))) {
        count++;
      }
    }
    return count;
  }

  /** The greatest values below {@code values} that some entry has or had. Seek afterwards. */
  public byte @Nullable [] valuesBefore(byte[] values) throws IOException {
    byte[] greatest = null;
    for (Run run : runs) {
      byte[] found = run.valuesBefore(values);
      if (found != null && (greatest == null || Arrays.compareUnsigned(found, greatest) > 0)) {
        greatest = found;
      }
    }
    return greatest;
  }

  /** The entry with this key, or null. */
  public @Nullable Entry find(byte[] values, byte[] row) throws IOException {
    seek(ByteRange.only(values), row);
    Entry entry = step();
    return entry != null && Arrays.equals(entry.row(), row) && isPresent(entry) ? entry : null;
  }

  /** How many entries it has decoded. */
  public long entriesRead() {
    return entriesRead;
  }

  @Override
  public void close() {
    for (Run run : runs) {
      run.close();
    }
  }

  /** The parent's runs hold the other daughter's rows too. */
  private boolean isPresent(Entry entry) {
    return !entry.isAbsent() && regionKeys.contains(entry.row());
  }

  private @Nullable Entry step() throws IOException {
    Entry least = null;
    int holders = 0;
    for (int i = 0; i < runs.length; i++) {
      Entry entry = runs[i].peek();
      int order = entry == null ? 1 : least == null ? -1 : entry.compareTo(least);
      if (order < 0) {
        least = entry;
        holders = 0;
      }
      holders |= order <= 0 ? 1 << i : 0;
    }
    if (least == null || !span.endsAfter(least.values())) {
      return null;
    }
    for (int i = 0; i < runs.length; i++) {
      if ((holders & (1 << i)) != 0) {
        runs[i].next();
      }
    }
    entriesRead++;
    return least;
  }
}
