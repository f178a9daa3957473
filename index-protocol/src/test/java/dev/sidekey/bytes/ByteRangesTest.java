package dev.sidekey.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class ByteRangesTest {
  private static final List<byte[]> ENDS = ShortStrings.upTo(2);
  private static final List<byte[]> PROBES = ShortStrings.upTo(3);

  private final Random random = new Random(1);

  @Test
  void setOperationsAgreeWithMembership() {
    for (int round = 0; round < 500; round++) {
      List<ByteRange> left = ranges();
      List<ByteRange> right = ranges();
      ByteRanges a = ByteRanges.of(left);
      ByteRanges b = ByteRanges.of(right);
      List<ByteRanges> results = List.of(a, a.complement(), a.union(b), a.intersect(b), a.minus(b));
      for (byte[] probe : PROBES) {
        boolean inA = left.stream().anyMatch(range -> holds(range, probe));
        boolean inB = right.stream().anyMatch(range -> holds(range, probe));
        assertThat(results.stream().map(set -> set.contains(probe)).toList())
            .as(() -> Bytes.toStringBinary(probe) + " with " + left + " and " + right)
            .isEqualTo(List.of(inA, !inA, inA || inB, inA && inB, inA && !inB));
      }
    }
  }

  @Test
  void equalSetsAreEqualHoweverTheyWereMade() {
    for (int round = 0; round < 500; round++) {
      ByteRanges a = ByteRanges.of(ranges());
      ByteRanges b = ByteRanges.of(ranges());
      assertThat(a.minus(b).union(a.intersect(b))).isEqualTo(a).hasSameHashCodeAs(a);
      assertThat(a.union(a.complement())).isEqualTo(ByteRanges.ALL);
      assertThat(a.minus(a)).isEqualTo(ByteRanges.NONE);
    }
  }

  @Test
  void twoRangesIntersectAsTheirSetsDo() {
    for (int round = 0; round < 2000; round++) {
      ByteRange a = range();
      ByteRange b = range();
      assertThat(Stream.ofNullable(a.intersect(b)).toList())
          .isEqualTo(ByteRanges.of(a).intersect(ByteRanges.of(b)).list());
    }
  }

  @Test
  void prefixesAndSingleValuesHoldWhatTheySay() {
    for (byte[] value : ENDS) {
      assertThat(ByteRange.only(value).isSingleValue()).isTrue();
      assertThat(ByteRange.startingWith(value).isSingleValue()).isFalse();
      for (byte[] probe : PROBES) {
        assertThat(ByteRange.only(value).contains(probe)).isEqualTo(Bytes.equals(probe, value));
        assertThat(ByteRange.startingWith(value).contains(probe))
            .isEqualTo(Bytes.startsWith(probe, value));
      }
    }
  }

  private static boolean holds(ByteRange range, byte[] probe) {
    return Bytes.compareTo(range.from(), probe) <= 0
        && (range.to().length == 0 || Bytes.compareTo(probe, range.to()) < 0);
  }

  private List<ByteRange> ranges() {
    return Stream.generate(this::range).limit(random.nextInt(5)).toList();
  }

  private ByteRange range() {
    return new ByteRange(
        ENDS.get(random.nextInt(ENDS.size())), ENDS.get(random.nextInt(ENDS.size())));
  }
}
