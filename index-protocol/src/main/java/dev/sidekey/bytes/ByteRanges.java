package dev.sidekey.bytes;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable set of byte strings, held as sorted ranges that neither overlap nor touch. */
public final class ByteRanges {
  public static final ByteRanges NONE = new ByteRanges(List.of());
  public static final ByteRanges ALL = of(ByteRange.ALL);

  private final List<ByteRange> ranges;

  private ByteRanges(List<ByteRange> ranges) {
    this.ranges = ranges;
  }

  public static ByteRanges of(ByteRange range) {
    return range.endsAfter(range.from()) ? new ByteRanges(List.of(range)) : NONE;
  }

  public static ByteRanges of(Collection<ByteRange> anyOrder) {
    List<ByteRange> sorted = new ArrayList<>(anyOrder);
    sorted.removeIf(range -> !range.endsAfter(range.from()));
    sorted.sort((a, b) -> Arrays.compareUnsigned(a.from(), b.from()));
    List<ByteRange> merged = new ArrayList<>();
    for (ByteRange next : sorted) {
      ByteRange last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
      if (last == null || !(last.endsAfter(next.from()) || Arrays.equals(last.to(), next.from()))) {
        merged.add(next);
      } else if (!last.isEndless() && next.endsAfter(last.to())) {
        merged.set(merged.size() - 1, new ByteRange(last.from(), next.to()));
      }
    }
    return new ByteRanges(List.copyOf(merged));
  }

  public static ByteRanges atLeast(byte[] value) {
    return of(new ByteRange(value, new byte[0]));
  }

  public List<ByteRange> list() {
    return ranges;
  }

  public boolean isEmpty() {
    return ranges.isEmpty();
  }

  public boolean areSingleValues() {
    return Iterables.all(ranges, ByteRange::isSingleValue);
  }

  public boolean contains(byte[] value) {
    int place = firstEndingAfter(value);
    return place < ranges.size() && Arrays.compareUnsigned(ranges.get(place).from(), value) <= 0;
  }

  /** Its parts that lie in {@code bounds}, in time that grows with their number. */
  public List<ByteRange> within(ByteRange bounds) {
    List<ByteRange> parts = new ArrayList<>(1);
    for (int place = firstEndingAfter(bounds.from()); place < ranges.size(); place++) {
      ByteRange common = ranges.get(place).intersect(bounds);
      if (common == null) {
        break;
      }
      parts.add(common);
    }
    return parts;
  }

  private int firstEndingAfter(byte[] value) {
    int low = 0;
    int high = ranges.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (ranges.get(middle).endsAfter(value)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  public ByteRanges complement() {
    List<ByteRange> gaps = new ArrayList<>();
    byte[] from = new byte[0];
    for (ByteRange range : ranges) {
      if (range.from().length > 0) {
        gaps.add(new ByteRange(from, range.from()));
      }
      if (range.isEndless()) {
        return new ByteRanges(gaps);
      }
      from = range.to();
    }
    gaps.add(new ByteRange(from, new byte[0]));
    return new ByteRanges(gaps);
  }

  public ByteRanges union(ByteRanges other) {
    List<ByteRange> both = new ArrayList<>(ranges);
    both.addAll(other.ranges);
    return of(both);
  }

  public ByteRanges intersect(ByteRanges other) {
    if (other.equals(ALL) || equals(ALL)) {
      return other.equals(ALL) ? this : other;
    }
    List<ByteRange> common = new ArrayList<>();
    ranges.forEach(range -> common.addAll(other.within(range)));
    return new ByteRanges(common);
  }

  public ByteRanges minus(ByteRanges other) {
    return other.isEmpty() ? this : other.equals(this) ? NONE : intersect(other.complement());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ByteRanges set && ranges.equals(set.ranges);
  }

  @Override
  public int hashCode() {
    return ranges.hashCode();
  }

  @Override
  public String toString() {
    return ranges.toString();
  }
}
