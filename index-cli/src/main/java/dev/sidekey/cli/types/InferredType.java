package dev.sidekey.cli.types;

import static dev.sidekey.cli.input.BadFileException.quote;

import dev.sidekey.cli.input.BadFileException;
import dev.sidekey.cli.input.RowFile;
import dev.sidekey.cli.input.Source;
import dev.sidekey.cli.types.FieldReader.Origin;
import dev.sidekey.schema.ColumnType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A new column, which gets the first type that holds all its values. */
final class InferredType implements ColumnSurvey {
  /** Such as $5, 5 kg, (5) or 5-. */
  private static final Pattern DECORATED_NUMBER =
      Pattern.compile(
          "-?\\p{Sc}\\h?-?[\\d.,]+|\\([\\d.,]+\\)|-?[\\d.,]+(-|\\h?[\\p{Sc}%]|\\h\\p{L}{1,3})");

  private static final Pattern NAME_OF_DATE =
      Pattern.compile(
          "(?i:(?<![a-z]|per.)(date|day|datum|born|dob|created|updated)(?![a-z])|birth|_(at|on)$)"
              + "|Date(?![a-z])");

  /** A spreadsheet's number for a day from 1927 to 2119. */
  private static final Pattern SERIAL_DATE = Pattern.compile("[1-7]\\d{4}(\\.\\d+)?");

  private final Source source;
  private final String name;
  private final Notation notation;

  /** In order of preference. */
  private final List<Guess> guesses = new ArrayList<>();

  /** Numbers with marks that the user has not explained. */
  private final List<Guess> doubts = new ArrayList<>();

  private final Guess integers;

  /** Integers, even if written as 12.0. */
  private final Guess whole;

  /** Those of the above that further values can still tell something about. */
  private final List<Guess> open = new ArrayList<>();

  private long values;
  private long decorated;
  private boolean mayBeSerialDates;
  private String first = "";
  private long firstLine;

  InferredType(RowFile file, String name, Notation notation) {
    this.source = file.source();
    this.name = name;
    this.notation = notation;
    DecimalMark mark = notation.mark();
    integers = guess(ColumnType.INT64, mark, DateSpelling.ISO);
    guesses.add(guess(ColumnType.BOOLEAN, mark, DateSpelling.ISO));
    guesses.add(integers);
    guesses.add(guess(ColumnType.DECIMAL, mark, DateSpelling.ISO));
    notation.dateSpellings().forEach(dates -> guesses.add(guess(ColumnType.ISO_DATE, mark, dates)));
    guesses.add(guess(ColumnType.ISO_TIMESTAMP, mark, DateSpelling.ISO));
    if (mark == DecimalMark.PLAIN && !file.isJson()) {
      doubts.add(guess(ColumnType.DECIMAL, DecimalMark.POINT, DateSpelling.ISO));
      doubts.add(guess(ColumnType.DECIMAL, DecimalMark.COMMA, DateSpelling.ISO));
    }
    whole = new Guess(new FieldReader(ColumnType.INT64, mark, DateSpelling.ISO, Origin.TABLE));
    open.addAll(guesses);
    open.addAll(doubts);
    open.add(whole);
    mayBeSerialDates = NAME_OF_DATE.matcher(name).find();
  }

  @Override
  public void see(long line, String field, boolean isString) {
    if (values++ == 0) {
      first = field;
      firstLine = line;
    }
    if (decorated >= values / 2 - Guess.SAMPLE && DECORATED_NUMBER.matcher(field).matches()) {
      decorated++;
    }
    mayBeSerialDates = mayBeSerialDates && !isString && SERIAL_DATE.matcher(field).matches();
    for (int i = open.size() - 1; i >= 0; i--) {
      Guess guess = open.get(i);
      guess.see(line, field, isString);
      if (guess.misses > 0 && (guess.isHopeless() || !guesses.contains(guess))) {
        open.remove(i);
      }
    }
  }

  @Override
  public FieldReader reader() throws BadFileException {
    ColumnSurvey.refuseRivals(guesses, source.place(firstLine, name), first);
    Optional<Guess> best = best();
    if (best.isPresent() && mayBeSerialDates) {
      throw new BadFileException(
          source.place(firstLine, name),
          "%s could be a spreadsheet's number for a date; give %s, or %s"
              .formatted(quote(first), option(ColumnType.ISO_DATE), option(best.get().type())));
    }
    if (best.isPresent()) {
      return best.get().reader;
    }
    Guess nearest = nearest();
    if (doubts.stream().anyMatch(Guess::fitsAll)) {
      throw new BadFileException(
          placeOfMiss(nearest),
          "%s could be read in several ways; give --decimal-mark point or comma, or %s"
              .formatted(quote(nearest.firstMiss), option(ColumnType.TEXT)));
    }
    // A table's types cannot change later, so a stray value must not decide one.
    if (nearest.missedLate()
        && nearest.misses * Guess.SAMPLE <= nearest.fits
        && !FieldReader.looksLikeCode(nearest.firstMiss)) {
      throw new BadFileException(
          placeOfMiss(nearest),
          "%s is not %s, like the values above it; mend it, or give --missing %s or %s"
              .formatted(
                  quote(nearest.firstMiss),
                  kindOf(nearest),
                  quote(nearest.firstMiss),
                  option(ColumnType.TEXT)));
    }
    return guess(ColumnType.TEXT, notation.mark(), DateSpelling.ISO).reader;
  }

  @Override
  public Optional<String> remark() {
    if (values == 0) {
      return Optional.of(
          "%s, column %s: it has no values, so it is text".formatted(source.name(), name));
    }
    Optional<Guess> best = best();
    if (best.isEmpty()) {
      Guess nearest = nearest();
      return nearest.missedLate() || 2 * (nearest.fits + decorated) >= values
          ? Optional.of(because(nearest, "is not " + kindOf(nearest), ColumnType.TEXT))
          : Optional.empty();
    }
    ColumnType<?> type = best.get().type();
    if (type.equals(ColumnType.DECIMAL)
        && !doubts.isEmpty()
        && doubts.stream().allMatch(Guess::fitsAll)
        && integers.firstMiss.contains(".")) {
      return Optional.of(
          because(integers, "is read with a decimal point", type)
              + "; if the point separates thousands, import into a new table with --decimal-mark comma");
    }
    return guesses.stream()
        .takeWhile(guess -> !guess.type().equals(type))
        .filter(guess -> guess.missedLate() || (guess.type().isInteger() && whole.fitsAll()))
        .findFirst()
        .map(narrower ->
            whole.fitsAll()
                ? because(narrower, "is written with a fraction", type)
                    + ", though all its values are whole; "
                    + option(ColumnType.INT64)
                    + " would store integers"
                : because(narrower, "is no " + narrower.type(), type));
  }

  private String because(Guess guess, String fault, ColumnType<?> type) {
    return "%s: %s %s, so the column is %s"
        .formatted(placeOfMiss(guess), quote(guess.firstMiss), fault, type);
  }

  private Optional<Guess> best() {
    return guesses.stream().filter(Guess::fitsAll).findFirst();
  }

  private Guess nearest() {
    return guesses.stream()
        .max(
            Comparator.<Guess>comparingLong(guess -> guess.fits)
                .thenComparingLong(guess -> guess.firstMissLine)
                .thenComparing(guess -> guess.type().isNumber()))
        .orElseThrow();
  }

  private String placeOfMiss(Guess guess) {
    return source.place(guess.firstMissLine, name);
  }

  private String option(ColumnType<?> type) {
    return "--type " + quote(name + "=" + type);
  }

  private static String kindOf(Guess guess) {
    if (guess.type().equals(ColumnType.BOOLEAN)) {
      return "true or false";
    }
    return guess.type().isNumber() ? "a number" : "a date";
  }

  private static Guess guess(ColumnType<?> type, DecimalMark mark, DateSpelling dates) {
    return new Guess(new FieldReader(type, mark, dates, Origin.GUESS));
  }
}
