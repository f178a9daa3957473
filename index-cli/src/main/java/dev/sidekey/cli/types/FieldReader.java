package dev.sidekey.cli.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidekey.schema.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a column's fields into cells, but only where the cell says all that the field did. */
final class FieldReader {
  /** Who says that the column has this type. */
  enum Origin {
    /** 12.0 is no integer: its column may hold measurements, and the next file 12.5. */
    GUESS,
    TABLE,
    /** Who asks for a number wants 007 to become 7. */
    USER
  }

  /** Postcodes and telephone numbers. */
  private static final Pattern CODE = Pattern.compile("\\s*(\\+|-?0\\d)");

  private static final Pattern NOT_FINITE = Pattern.compile("NaN|-?Infinity");
  private static final Pattern DATE_START = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final int DATE_LENGTH = 10;

  /** What follows the date in nearly all timestamps. It is far quicker than parsing them. */
  private static final Pattern USUAL_TIME =
      Pattern.compile(
          "(?:[T ](?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(?:\\.\\d{1,9})?(?:Z|[-+]0\\d:[03]0)?)?");

  private static final int REMEMBERED_DAYS = 20_000;

  private final ColumnType<?> type;
  private final DecimalMark mark;
  private final DateSpelling dates;
  private final Origin origin;
  private final boolean isNumber;
  private final boolean isByteString;

  /** Days repeat, and are slow to parse. */
  private final Map<String, byte[]> days = new HashMap<>();

  FieldReader(ColumnType<?> type, DecimalMark mark, DateSpelling dates, Origin origin) {
    this.type = type;
    this.mark = mark;
    this.dates = dates;
    this.origin = origin;
    this.isNumber = type.isNumber();
    this.isByteString = type.isByteString();
  }

  static boolean looksLikeCode(String field) {
    return CODE.matcher(field).lookingAt();
  }

  ColumnType<?> type() {
    return type;
  }

  DateSpelling dates() {
    return dates;
  }

  /** {@code isString} says that the file itself declares the field to be text. */
  boolean fits(String field, boolean isString) {
    if (isString && origin != Origin.USER && (isNumber || type.equals(ColumnType.BOOLEAN))) {
      return false;
    }
    return isByteString || isPlainNumber(field) || cell(field) != null;
  }

  /** Null if the field does not fit the type. */
  byte @Nullable [] cell(String field) {
    try {
      if (isByteString) {
        return exactCell(type, field);
      }
      if (isPlainNumber(field)) {
        return type.equals(ColumnType.INT64)
            ? ColumnType.INT64.toBytes(Long.parseLong(field))
            : ColumnType.DECIMAL.toBytes(new BigDecimal(field));
      }
      String text = field.strip();
      if (isNumber) {
        return numberCell(type, text);
      }
      if (type.equals(ColumnType.ISO_DATE)) {
        return dayCell(text, dates);
      }
      if (type.equals(ColumnType.ISO_TIMESTAMP)) {
        // As written, a timestamp keeps its offset from UTC.
        return isTimestamp(text) ? text.getBytes(UTF_8) : null;
      }
      return exactCell(type, text);
    } catch (IllegalArgumentException | ArithmeticException doesNotFit) {
      return null;
    }
  }

  /** Whether the field is a short number that needs none of {@link #numberCell}'s care. */
  private boolean isPlainNumber(String field) {
    if (type.equals(ColumnType.INT64)) {
      return mark.plainScale(field) == 0;
    }
    return type.equals(ColumnType.DECIMAL) && mark.plainScale(field) >= 0;
  }

  private <T> byte @Nullable [] numberCell(ColumnType<T> numbers, String text) {
    BigDecimal number = mark.parse(text);
    if (number == null) {
      return NOT_FINITE.matcher(text).matches() ? exactCell(numbers, text) : null;
    }
    if ((origin == Origin.GUESS && numbers.isInteger() && number.scale() != 0)
        || (origin != Origin.USER && looksLikeCode(text))) {
      return null;
    }
    T value =
        numbers.parse(
            numbers.isInteger() ? number.toBigIntegerExact().toString() : number.toString());
    return new BigDecimal(numbers.format(value)).compareTo(number) == 0
        ? numbers.toBytes(value)
        : null;
  }

  private byte @Nullable [] dayCell(String text, DateSpelling spelling) {
    if (days.size() == REMEMBERED_DAYS) {
      days.clear();
    }
    return days.computeIfAbsent(
        text,
        _ -> {
          LocalDate date = spelling.parse(text);
          return date == null ? null : ColumnType.ISO_DATE.toBytes(date);
        });
  }

  private boolean isTimestamp(String text) {
    if (text.length() >= DATE_LENGTH
        && USUAL_TIME.matcher(text).region(DATE_LENGTH, text.length()).matches()
        && dayCell(text.substring(0, DATE_LENGTH), DateSpelling.ISO) != null) {
      return true;
    }
    return (origin != Origin.GUESS || DATE_START.matcher(text).lookingAt())
        && exactCell(type, text) != null;
  }

  private <T> byte @Nullable [] exactCell(ColumnType<T> exact, String text) {
    T value = exact.parse(text);
    byte[] cell = exact.toBytes(value);
    return isByteString || Objects.equals(exact.fromBytes(cell), value) ? cell : null;
  }
}
