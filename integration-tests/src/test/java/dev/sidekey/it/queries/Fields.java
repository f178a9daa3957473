package dev.sidekey.it.queries;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;

import dev.sidekey.schema.Column;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;

/** A column of every type and kind, each with its awkward values. */
final class Fields {
  /** Longer than an entry keeps. */
  private static final String LONG = "x".repeat(300);

  private static final Comparator<String> BY_CODE_POINT =
      comparing(text -> text.codePoints().toArray(), Arrays::compare);
  private static final List<String> TEXTS =
      Stream.of(
              Stream.of("", "a", "A", "ab", "aB", "a\0", "a\0b", "a\1", "b", "É", "é", "ﬁ", "😀"),
              Stream.of("it's", "50%", "a_b", "x", LONG + "a", LONG + "A", LONG + "b", LONG + "\0"),
              Stream.of(LONG, "X".repeat(300) + "c", "\0".repeat(200), "\0".repeat(200) + "z"),
              IntStream.rangeClosed(249, 258).mapToObj("x"::repeat))
          .flatMap(texts -> texts)
          .toList();
  private static final List<BigDecimal> DECIMALS =
      andSome(
          Stream.of(
                  "0",
                  "0.00",
                  "1",
                  "1.0",
                  "1.05",
                  "10",
                  "1E+1",
                  "-1",
                  "-1.05",
                  "-1.5",
                  "1E-30",
                  "-1E+30",
                  "7".repeat(300) + "1",
                  "7".repeat(300) + "2",
                  "-" + "7".repeat(300) + "1",
                  "-" + "7".repeat(300) + "2")
              .map(BigDecimal::new)
              .toList(),
          n -> BigDecimal.valueOf(n * 37L, 2));

  static final Field<String> NAME =
      new Field<>(Column.text("d:name"), BY_CODE_POINT)
          .values(Bytes::toBytes, TEXTS)
          .prefixes(String::startsWith);
  static final Field<String> ANY_CASE_NAME =
      new Field<>(NAME.column.ignoringCase(), comparing(Fields::lower, BY_CODE_POINT))
          .values(Bytes::toBytes, TEXTS)
          .prefixes((text, prefix) -> lower(text).startsWith(lower(prefix)));
  static final Field<byte[]> RAW =
      new Field<>(Column.bytes("d:raw"), Arrays::compareUnsigned)
          .values(
              bytes -> bytes,
              Stream.of(
                      "",
                      "00",
                      "0000",
                      "0001",
                      "01",
                      "0100",
                      "02",
                      "61",
                      "6100",
                      "61ff",
                      "7f",
                      "80",
                      "fe",
                      "ff",
                      "ff00",
                      "ffff",
                      "ff".repeat(300),
                      "ff".repeat(300) + "00",
                      "ff".repeat(301),
                      "01".repeat(127),
                      "01".repeat(128),
                      "01".repeat(129))
                  .map(HexFormat.of()::parseHex)
                  .toList())
          .literals(bytes -> "'" + HexFormat.of().withPrefix("\\x").formatHex(bytes) + "'")
          .prefixes(Bytes::startsWith);
  static final Field<Short> SMALL =
      number(Column.int16("d:small"), naturalOrder())
          .values(
              Bytes::toBytes,
              Stream.of(-32768, -129, -1, 0, 1, 128, 32767).map(Integer::shortValue).toList());
  static final Field<Integer> MEDIUM =
      number(Column.int32("e:medium"), naturalOrder())
          .values(Bytes::toBytes, andSome(List.of(Integer.MIN_VALUE, Integer.MAX_VALUE), n -> n));
  static final Field<Long> LARGE =
      number(Column.int64("d:large"), naturalOrder())
          .values(
              Bytes::toBytes,
              andSome(List.of(Long.MIN_VALUE, -1L, Long.MAX_VALUE), n -> (long) n * n * n * n * n));
  static final Field<Float> SINGLE =
      new Field<>(
              Column.float32("d:single"), Comparator.comparingDouble((Float value) -> value + 0f))
          .values(
              Bytes::toBytes,
              andSome(
                  List.of(
                      Float.NEGATIVE_INFINITY, -0f, Float.MIN_VALUE, Float.MAX_VALUE, Float.NaN),
                  n -> n / 10f))
          .missingIn("", "abc");
  static final Field<Double> REAL =
      new Field<>(
              Column.float64("e:real"), Comparator.comparingDouble((Double value) -> value + 0d))
          .values(
              Bytes::toBytes,
              andSome(
                  List.of(-Double.MAX_VALUE, -0d, Double.POSITIVE_INFINITY, Double.NaN),
                  n -> n / 3d))
          .missingIn("", "abc");
  static final Field<BigDecimal> EXACT =
      number(Column.decimal("d:exact"), naturalOrder()).values(Bytes::toBytes, DECIMALS);
  static final Field<BigDecimal> TYPED =
      number(Column.numberText("d:typed"), naturalOrder())
          .values(value -> Bytes.toBytes(value.toString()), DECIMALS)
          .cell("+007", List.of(BigDecimal.valueOf(7)));
  static final Field<Boolean> FLAG =
      new Field<>(Column.bool("d:flag"), Comparator.<Boolean>naturalOrder())
          .values(Bytes::toBytes, List.of(false, true))
          .cell("\1", List.of(true))
          .missingIn("true")
          .literals(Object::toString);
  static final Field<Instant> MILLIS =
      new Field<>(Column.epochMillis("d:millis"), Comparator.<Instant>naturalOrder())
          .values(
              time -> Bytes.toBytes(time.toEpochMilli()),
              andSome(List.of(Instant.ofEpochMilli(1L << 41)), n -> Instant.ofEpochMilli(n * 333L)))
          .missingIn("abc");
  static final Field<LocalDate> DAY =
      new Field<>(Column.isoDate("d:day"), Comparator.<LocalDate>naturalOrder())
          .values(
              day -> Bytes.toBytes(day.toString()),
              andSome(List.of(LocalDate.of(2024, 2, 29)), n -> LocalDate.ofEpochDay(n * 100L)))
          .missingIn("2023-02-29", "")
          .literals(Object::toString);
  static final Field<Instant> MOMENT =
      new Field<>(Column.isoTimestamp("e:moment"), Comparator.<Instant>naturalOrder())
          .values(
              time -> Bytes.toBytes(time.toString()),
              andSome(List.of(Instant.ofEpochSecond(0, 1)), n -> Instant.ofEpochSecond(n * 1800L)))
          .cell("1970-01-01T02:00:00+01:00", List.of(Instant.ofEpochSecond(3600)))
          .cell("1970-01-01 00:30", List.of(Instant.ofEpochSecond(1800)))
          .missingIn("yesterday");
  static final Field<String> CITY =
      new Field<>(Column.text("d:doc").field("home", "city"), BY_CODE_POINT)
          .prefixes(String::startsWith)
          .cell("{\"home\": {\"city\": \"\\u00e9\"}}", List.of("é"))
          .missingIn("{\"home\": {\"city\": null}}", "{\"home\": 3}", "{\"home\": {", "[]");
  static final Field<Integer> AGE = number(Column.int32("d:doc").field("age"), naturalOrder());
  static final Field<String> TAGS =
      new Field<>(Column.text("d:tags").elements(), BY_CODE_POINT)
          .prefixes(String::startsWith)
          .cell("[]", List.of())
          .cell("[\"red\", \"red\", null, [\"blue\"]]", List.of("red"))
          .cell("[\"%sa\", \"%sb\"]".formatted(LONG, LONG), List.of(LONG + "a", LONG + "b"))
          .cell("[\"%sb\", \"rose\"]".formatted(LONG), List.of(LONG + "b", "rose"))
          .missingIn("\"red\"", "[\"red\"");

  static final List<Field<?>> ALL =
      List.of(
          NAME,
          ANY_CASE_NAME,
          RAW,
          SMALL,
          MEDIUM,
          LARGE,
          SINGLE,
          REAL,
          EXACT,
          TYPED,
          FLAG,
          MILLIS,
          DAY,
          MOMENT,
          CITY,
          AGE,
          TAGS);

  static {
    for (int age = -3; age < 20; age++) {
      String city = List.of("Lyon", "Lille", "Oslo", LONG + "1", LONG + "2").get((age + 5) % 5);
      String document = "{\"age\": %d, \"home\": {\"city\": \"%s\"}}".formatted(age, city);
      CITY.cell(document, List.of(city));
      AGE.cell(document, List.of(age));
      List<String> tags = List.of("t" + age, "t" + age / 2, "u" + age % 3);
      TAGS.cell("[\"" + String.join("\", \"", tags) + "\"]", tags);
    }
    AGE.missingIn("{\"age\": \"old\"}");
  }

  private Fields() {}

  static Field<?> of(Column<?> column) {
    return ALL.stream().filter(field -> field.column.equals(column)).findFirst().orElseThrow();
  }

  private static <T> Field<T> number(Column<T> column, Comparator<T> order) {
    return new Field<>(column, order).literals(Object::toString).missingIn("", "abc");
  }

  private static <T> List<T> andSome(List<T> awkward, IntFunction<T> ordinary) {
    return Stream.concat(awkward.stream(), IntStream.rangeClosed(-15, 15).mapToObj(ordinary))
        .toList();
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
