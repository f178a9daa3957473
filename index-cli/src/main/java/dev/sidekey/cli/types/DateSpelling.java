package dev.sidekey.cli.types;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One way to write dates. */
public final class DateSpelling {
  /** Those that are recognised unasked. */
  static final List<DateSpelling> COMMON =
      Stream.of(
              "yyyy-M-d",
              "yyyy/M/d",
              "d.M.yyyy",
              "d MMM yyyy",
              "d-MMM-yyyy",
              "d MMMM yyyy",
              "MMM d, yyyy",
              "MMMM d, yyyy",
              "d/M/yyyy",
              "M/d/yyyy")
          .map(DateSpelling::new)
          .toList();

  /** The two that can disagree about a date. */
  static final List<DateSpelling> RIVALS = COMMON.subList(COMMON.size() - 2, COMMON.size());

  static final DateSpelling ISO = new DateSpelling("yyyy-MM-dd");

  /** How spreadsheets count days. Before day 61, they disagree with the calendar. */
  static final DateSpelling SERIAL =
      new DateSpelling(
          "serial",
          field ->
              field.matches("[1-9]\\d{2,5}")
                  ? LocalDate.of(1899, 12, 30).plusDays(Integer.parseInt(field))
                  : null);

  private final String pattern;
  private final Function<String, @Nullable LocalDate> parser;

  /** From a {@link DateTimeFormatter} pattern. */
  public DateSpelling(String pattern) {
    this.pattern = pattern;
    DateTimeFormatter formatter =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern(pattern)
            .parseDefaulting(ChronoField.ERA, 1)
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);
    this.parser = field -> parse(field, formatter);
  }

  private DateSpelling(String pattern, Function<String, @Nullable LocalDate> parser) {
    this.pattern = pattern;
    this.parser = parser;
  }

  @Nullable LocalDate parse(String field) {
    return parser.apply(field);
  }

  private static @Nullable LocalDate parse(String field, DateTimeFormatter formatter) {
    // Most fields are no dates at all, and finding that out by an exception is slow.
    ParsePosition end = new ParsePosition(0);
    if (formatter.parseUnresolved(field, end) == null || end.getIndex() < field.length()) {
      return null;
    }
    try {
      var parsed = formatter.parse(field);
      // A pattern with a time of day would lose that time.
      return parsed.isSupported(ChronoField.HOUR_OF_DAY) ? null : LocalDate.from(parsed);
    } catch (DateTimeException noSuchDay) {
      return null;
    }
  }

  @Override
  public String toString() {
    return pattern;
  }
}
