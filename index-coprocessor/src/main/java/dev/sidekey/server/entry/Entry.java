package dev.sidekey.server.entry;

import dev.sidekey.bytes.ByteSink;
import dev.sidekey.bytes.ByteSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/**
 * One row's entry in one index. Entries sort by their values, and then by their rows.
 *
 * <pre>
 * payload   empty for a plain entry; otherwise a byte of flags, and what the flags announce:
 *   1   absent: the entry was removed
 *   2   inexact: the row may not have these values, or the covered cells; check the row
 *   4   a window: the first and the last millisecond in which the entry holds, as varints
 *   8   covered cells (see IndexFormat)
 *   16  recheck: an inexact entry of an unsure row, which may have others that hold as well
 * </pre>
 *
 * <p>An <em>unsure mark</em> is an entry with the values {@code 00}. A marked row has no other
 * entries in that index, and every query reads it. A <em>recheck list</em> has the values {@code 00
 * 01}. In place of covered cells it holds the values of the row's recheck entries, which are all
 * the entries that the row has.
 *
 * @param values the indexed columns, as {@link dev.sidekey.bytes.Tuples}
 * @param row the data row's stored key
 */
public record Entry(byte[] values, byte[] row, byte[] payload) implements Comparable<Entry> {
  @SuppressWarnings("MutablePublicArray") // like every key here, it is never written to
  public static final byte[] MARK = {0};

  @SuppressWarnings("MutablePublicArray")
  public static final byte[] RECHECK_LIST = {0, 1};

  public static final byte[] PLAIN = {};

  private static final int ABSENT = 1;
  private static final int INEXACT = 2;
  private static final int WINDOW = 4;
  private static final int COVERED = 8;
  private static final int RECHECK = 16;

  /** What a payload says about a present entry. */
  public record Details(boolean exact, long from, long until, byte[] covered) {
    byte[] toPayload() {
      boolean window = from > 0 || until < Long.MAX_VALUE;
      int flags =
          (exact ? 0 : INEXACT) | (window ? WINDOW : 0) | (covered.length > 0 ? COVERED : 0);
      if (flags == 0) {
        return PLAIN;
      }
      ByteSink payload = new ByteSink().varint(flags);
      if (window) {
        payload.varint(from).varint(until);
      }
      return payload.raw(covered, 0, covered.length).toArray();
    }
  }

  public static Entry mark(byte[] row) {
    return new Entry(MARK, row, PLAIN);
  }

  static Entry createRecheck(byte[] values, byte[] row, long from, long until) {
    byte[] payload = new Details(false, from, until, PLAIN).toPayload();
    payload[0] |= RECHECK;
    return new Entry(values, row, payload);
  }

  static Entry createRecheckList(byte[] row, Collection<byte[]> entryValues) {
    ByteSink list = new ByteSink();
    entryValues.forEach(list::string);
    return new Entry(
        RECHECK_LIST, row, new Details(false, 0, Long.MAX_VALUE, list.toArray()).toPayload());
  }

  /** This recheck list and its entries, sorted. The entries' windows are not recorded. */
  public List<Entry> expandRecheckList() {
    List<Entry> entries = new ArrayList<>(List.of(this));
    byte[] list = details().covered;
    for (ByteSource in = new ByteSource(list, 0); in.position() < list.length; ) {
      entries.add(new Entry(in.string(), row, new byte[] {RECHECK}));
    }
    return entries;
  }

  public boolean isRecheck() {
    return has(RECHECK);
  }

  public boolean isRecheckList() {
    return Arrays.equals(values, RECHECK_LIST);
  }

  public Entry removed() {
    return new Entry(values, row, new byte[] {ABSENT});
  }

  public boolean isAbsent() {
    return has(ABSENT);
  }

  public boolean isMark() {
    return values[0] == MARK[0] && values.length == MARK.length;
  }

  /** Whether the row is sure to have exactly these values and covered cells. */
  public boolean isExact() {
    return !has(INEXACT) && !isMark();
  }

  public boolean holdsAt(long time) {
    return holdsBetween(time, time);
  }

  /** Whether it holds at some time from {@code earliest} to {@code latest}. */
  public boolean holdsBetween(long earliest, long latest) {
    if (!has(WINDOW)) {
      return true;
    }
    Details details = details();
    return details.from <= latest && earliest <= details.until;
  }

  public boolean hasExpiredBy(long time) {
    return has(WINDOW) && details().until < time;
  }

  public Details details() {
    ByteSource in = new ByteSource(payload, Math.min(1, payload.length));
    long from = has(WINDOW) ? in.varint() : 0;
    long until = has(WINDOW) ? in.varint() : Long.MAX_VALUE;
    return new Details(
        !has(INEXACT), from, until, Arrays.copyOfRange(payload, in.position(), payload.length));
  }

  public int compareTo(byte[] otherValues, byte[] otherRow) {
    int order = Arrays.compareUnsigned(values, otherValues);
    return order != 0 ? order : Arrays.compareUnsigned(row, otherRow);
  }

  @Override
  public int compareTo(Entry other) {
    return compareTo(other.values, other.row);
  }

  /** Roughly what it takes on the heap. */
  public int weight() {
    return 80 + values.length + row.length + payload.length;
  }

  private boolean has(int flag) {
    return payload.length > 0 && (payload[0] & flag) != 0;
  }
}
