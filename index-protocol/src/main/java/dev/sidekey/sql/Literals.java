package dev.sidekey.sql;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import dev.sidekey.schema.Comparison;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Places a literal among a column's sortable values. */
final class Literals {
  private Literals() {}

  /** The values that stand in {@code comparison} to the literal. */
  static <T> ByteRanges values(Column<T> column, Comparison comparison, String literal) {
    try {
      if (column.type().isInteger()) {
        return integers(column, comparison, ColumnType.DECIMAL.parse(literal));
      }
      T value = column.type().parse(literal);
      checkArgument(!column.type().isNumber() || !value.toString().equals("NaN"));
      return comparison.valuesAgainst(column.sortable(value));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          column.label()
              + " is "
              + column.type()
              + ", and cannot be compared with '"
              + literal
              + "'",
          e);
    }
  }

  /** A number that the column cannot hold, such as 1.5, divides its values into two sides. */
  private static ByteRanges integers(Column<?> column, Comparison comparison, BigDecimal number) {
    BigDecimal floor = number.setScale(0, RoundingMode.FLOOR);
    ByteRanges below;
    try {
      byte[] position = position(column, floor.toPlainString());
      if (floor.compareTo(number) == 0) {
        return comparison.valuesAgainst(position);
      }
      below = Comparison.AT_MOST.valuesAgainst(position);
    } catch (IllegalArgumentException beyondTheType) {
      below = number.signum() > 0 ? ByteRanges.ALL : ByteRanges.NONE;
    }
    return switch (comparison) {
      case EQUAL -> ByteRanges.NONE;
      case NOT_EQUAL -> ByteRanges.ALL;
      case LESS, AT_MOST -> below;
      case GREATER, AT_LEAST -> below.complement();
    };
  }

  private static <T> byte[] position(Column<T> column, String literal) {
    return column.sortable(column.type().parse(literal));
  }

  /** The values that a LIKE pattern matches. A backslash makes the next character plain. */
  static ByteRanges like(Column<?> column, String pattern) {
    checkArgument(
        column.type().isByteString(),
        "LIKE needs text, and %s is %s",
        column.label(),
        column.type());
    StringBuilder plain = new StringBuilder();
    int at = 0;
    while (at < pattern.length()) {
      char next = pattern.charAt(at++);
      if (next == '%' && at == pattern.length()) {
        return ByteRanges.of(ByteRange.startingWith(position(column, plain.toString())));
      }
      checkArgument(
          next != '%' && next != '_',
          "LIKE matches only a prefix, as in 'abc%'; write \\%s for the character itself",
          next);
      boolean escapes =
          next == '\\' && at < pattern.length() && "%_\\".indexOf(pattern.charAt(at)) >= 0;
      plain.append(escapes ? pattern.charAt(at++) : next);
    }
    return ByteRanges.of(ByteRange.only(position(column, plain.toString())));
  }
}
