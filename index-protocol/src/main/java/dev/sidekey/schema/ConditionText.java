package dev.sidekey.schema;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.util.Bytes;

/** Shows a condition to a person, in terms of SQL. */
final class ConditionText {
  private ConditionText() {}

  static String joined(List<?> parts, String operator, String ifNone) {
    return parts.isEmpty()
        ? ifNone
        : parts.stream().map(Object::toString).collect(Collectors.joining(operator));
  }

  static String match(Column<?> column, ByteRanges values) {
    List<String> options = values.list().stream().map(range -> range(column, range)).toList();
    String text = joined(options, " or ", "false");
    return options.size() > 1 ? "(" + text + ")" : text;
  }

  private static String range(Column<?> column, ByteRange range) {
    String name = column.label();
    ColumnType<?> type = column.type();
    if (range.isSingleValue()) {
      return name + " = " + literal(type, range.from());
    }
    if (type.isByteString()
        && range.from().length > 0
        && range.equals(ByteRange.startingWith(range.from()))) {
      return name + " like " + literal(type, Bytes.add(range.from(), new byte[] {'%'}));
    }
    List<String> ends = new ArrayList<>();
    if (range.from().length > 0) {
      ends.add(name + end(type, range.from(), " >= ", " > "));
    }
    if (!range.isEndless() && type.comparable().contains(range.to())) {
      ends.add(name + end(type, range.to(), " < ", " <= "));
    }
    return joined(ends, " and ", name + " is not null");
  }

  /** A range that ends just after a value does so with a zero byte. */
  private static String end(ColumnType<?> type, byte[] bound, String at, String justAfter) {
    return bound[bound.length - 1] == 0
        ? justAfter + literal(type, Arrays.copyOf(bound, bound.length - 1))
        : at + literal(type, bound);
  }

  private static <T> String literal(ColumnType<T> type, byte[] sortable) {
    String text = type.format(type.fromSortable(sortable));
    return type.isNumber() ? text : "'" + text.replace("'", "''") + "'";
  }
}
