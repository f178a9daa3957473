package dev.sidekey.server.scan;

import static java.util.Objects.requireNonNull;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import dev.sidekey.schema.Comparison;
import dev.sidekey.schema.Condition;
import dev.sidekey.server.region.Definitions;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.BinaryPrefixComparator;
import org.apache.hadoop.hbase.filter.ByteArrayComparable;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Turns a scan's filter into a condition that holds for every row which the filter passes.
 *
 * <p>HBase compares raw bytes. Negative integers then sort after positive ones, and a cell that
 * does not decode may pass; the condition admits those as missing values.
 */
record FilterConditions(Scan scan, Definitions definitions) {
  private static final int MAX_DEPTH = 32;

  /** Null if the filter has a part that might notice which rows it is shown. */
  @Nullable Condition of(Filter filter) {
    return of(filter, 0);
  }

  private @Nullable Condition of(Filter filter, int depth) {
    if (filter.getClass() == SingleColumnValueFilter.class) {
      return ofColumn((SingleColumnValueFilter) filter);
    }
    if (!(filter instanceof FilterList list) || depth == MAX_DEPTH) {
      return null;
    }
    List<Condition> parts = new ArrayList<>();
    for (Filter member : list.getFilters()) {
      Condition part = of(member, depth + 1);
      if (part == null) {
        return null;
      }
      parts.add(part);
    }
    return parts.isEmpty() || list.getOperator() == FilterList.Operator.MUST_PASS_ALL
        ? Condition.all(parts)
        : Condition.any(parts);
  }

  private @Nullable Condition ofColumn(SingleColumnValueFilter filter) {
    ByteArrayComparable operand = filter.getComparator();
    // Other comparators may throw on some rows, and the scan must still fail on those.
    if (operand.getClass() != BinaryComparator.class
        && operand.getClass() != BinaryPrefixComparator.class) {
      return null;
    }
    ByteRanges passing = passingBytes(filter.getCompareOperator(), operand);
    if (passing == null
        || !filter.getFilterIfMissing()
        || !filter.getLatestVersionOnly()
        || !isSelected(filter)) {
      return Condition.always();
    }
    return Condition.all(
        definitions.indexes().stream()
            .flatMap(index -> index.format().keyColumns().stream())
            .filter(column -> !column.isJson() && !column.ignoresCase())
            .filter(column ->
                Arrays.equals(column.familyBytes(), filter.getFamily())
                    && Arrays.equals(column.qualifierBytes(), filter.getQualifier()))
            .distinct()
            .map(column -> typed(column, passing))
            .toList());
  }

  private boolean isSelected(SingleColumnValueFilter filter) {
    Set<byte[]> qualifiers = scan.getFamilyMap().get(filter.getFamily());
    return scan.getFamilyMap().containsKey(filter.getFamily())
        && (qualifiers == null
            || qualifiers.isEmpty()
            || qualifiers.contains(filter.getQualifier()));
  }

  private static @Nullable ByteRanges passingBytes(
      CompareOperator operator, ByteArrayComparable operand) {
    if (operand instanceof BinaryPrefixComparator) {
      return operator == CompareOperator.EQUAL
          ? ByteRanges.of(ByteRange.startingWith(operand.getValue()))
          : null;
    }
    Comparison comparison =
        switch (operator) {
          case EQUAL -> Comparison.EQUAL;
          case NOT_EQUAL -> Comparison.NOT_EQUAL;
          case LESS -> Comparison.LESS;
          case LESS_OR_EQUAL -> Comparison.AT_MOST;
          case GREATER -> Comparison.GREATER;
          case GREATER_OR_EQUAL -> Comparison.AT_LEAST;
          case NO_OP -> null;
        };
    return comparison == null ? null : comparison.valuesAgainst(operand.getValue());
  }

  private static Condition typed(Column<?> column, ByteRanges bytes) {
    if (column.type().isByteString()) {
      return new Condition.Match(column, bytes);
    }
    if (bytes.list().size() == 1 && bytes.list().get(0).isSingleValue()) {
      List<byte[]> value = column.sortableValues(bytes.list().get(0).from());
      return value == null
          ? column.isNull()
          : new Condition.Match(column, ByteRanges.of(ByteRange.only(value.get(0))));
    }
    int width = integerWidth(column.type());
    if (width == 0) {
      return Condition.always();
    }
    List<ByteRange> values = new ArrayList<>();
    BigInteger all = BigInteger.ONE.shiftLeft(Byte.SIZE * width);
    BigInteger negative = all.shiftRight(1);
    for (ByteRange range : bytes.list()) {
      BigInteger from = leastAtOrAbove(range.from(), width);
      BigInteger to = range.isEndless() ? all : leastAtOrAbove(range.to(), width);
      addIntegers(column, width, from, to.min(negative), values);
      addIntegers(column, width, from.max(negative), to, values);
    }
    return new Condition.Match(column, ByteRanges.of(values)).or(column.isNull());
  }

  /**
   * Adds the values stored as the unsigned numbers from {@code from} up to {@code to}, all of one
   * sign.
   */
  private static void addIntegers(
      Column<?> column, int width, BigInteger from, BigInteger to, List<ByteRange> values) {
    if (from.compareTo(to) < 0) {
      values.add(
          new ByteRange(
              sortable(column, width, from),
              ByteRange.justAfter(sortable(column, width, to.subtract(BigInteger.ONE)))));
    }
  }

  private static byte[] sortable(Column<?> column, int width, BigInteger unsigned) {
    return requireNonNull(
            column.sortableValues(Bytes.tail(Bytes.toBytes(unsigned.longValue()), width)))
        .get(0);
  }

  /** The least string of {@code width} bytes that is not below {@code bound}, as a number. */
  private static BigInteger leastAtOrAbove(byte[] bound, int width) {
    BigInteger number = new BigInteger(1, Arrays.copyOf(bound, width));
    return bound.length > width ? number.add(BigInteger.ONE) : number;
  }

  private static int integerWidth(ColumnType<?> type) {
    return Map.<ColumnType<?>, Integer>of(
            ColumnType.INT16,
            2,
            ColumnType.INT32,
            4,
            ColumnType.INT64,
            8,
            ColumnType.EPOCH_MILLIS,
            8)
        .getOrDefault(type, 0);
  }
}
