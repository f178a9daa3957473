package dev.sidekey.schema;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidekey.bytes.ByteRanges;
import dev.sidekey.bytes.SortableNumbers;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * How a column's writers encode its values. A cell that does not decode counts as missing.
 *
 * @param <T> the Java type of the values
 */
public final class ColumnType<T> {
  /** Decimals are bounded so that no stored value can make arithmetic on a server expensive. */
  private static final int MAX_DECIMAL_DIGITS = 1000;

  private static final DateTimeFormatter ISO_MOMENT =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalStart()
          .parseLenient()
          .appendOffset("+HH", "Z")
          .optionalEnd()
          .optionalEnd()
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private static final Codec<String, byte[]> UTF8 = new Codec<>(Bytes::toBytes, Bytes::toString);
  private static final Codec<byte[], byte[]> RAW = new Codec<>(value -> value, value -> value);
  private static final Codec<BigDecimal, String> DECIMAL_TEXT =
      new Codec<>(value -> bounded(value).toPlainString(), ColumnType::parseDecimal);
  private static final Codec<BigDecimal, byte[]> DECIMAL_ORDER =
      new Codec<>(value -> SortableNumbers.ofDecimal(bounded(value)), SortableNumbers::toDecimal);
  private static final Codec<Instant, String> MOMENT_TEXT =
      new Codec<>(
          Instant::toString, text -> ISO_MOMENT.parse(text.replace(' ', 'T'), Instant::from));
  private static final Codec<LocalDate, String> DATE_TEXT =
      new Codec<>(LocalDate::toString, LocalDate::parse);

  public static final ColumnType<String> TEXT =
      new ColumnType<>("text", UTF8, UTF8, new Codec<>(text -> text, text -> text));
  public static final ColumnType<byte[]> BYTES =
      new ColumnType<>(
          "bytes", RAW, RAW, new Codec<>(Bytes::toStringBinary, ColumnType::parseBinary));
  public static final ColumnType<Short> INT16 =
      new ColumnType<>(
          "int16",
          fixed(2, Bytes::toBytes, Bytes::toShort),
          asLong(Short::longValue, value -> (short) value),
          new Codec<>(Object::toString, Short::valueOf));
  public static final ColumnType<Integer> INT32 =
      new ColumnType<>(
          "int32",
          fixed(4, Bytes::toBytes, Bytes::toInt),
          asLong(Integer::longValue, value -> (int) value),
          new Codec<>(Object::toString, Integer::valueOf));
  public static final ColumnType<Long> INT64 =
      new ColumnType<>(
          "int64",
          fixed(8, Bytes::toBytes, Bytes::toLong),
          asLong(Long::longValue, value -> value),
          new Codec<>(Object::toString, Long::valueOf));
  public static final ColumnType<Float> FLOAT =
      new ColumnType<>(
          "float",
          fixed(4, Bytes::toBytes, Bytes::toFloat),
          new Codec<Float, byte[]>(
              SortableNumbers::ofDouble, bytes -> (float) SortableNumbers.toDouble(bytes)),
          new Codec<>(Object::toString, Float::valueOf));
  public static final ColumnType<Double> DOUBLE =
      new ColumnType<>(
          "double",
          fixed(8, Bytes::toBytes, Bytes::toDouble),
          new Codec<>(SortableNumbers::ofDouble, SortableNumbers::toDouble),
          new Codec<>(Object::toString, Double::valueOf));
  public static final ColumnType<BigDecimal> DECIMAL =
      new ColumnType<>(
          "decimal",
          new Codec<>(Bytes::toBytes, ColumnType::readDecimal),
          DECIMAL_ORDER,
          DECIMAL_TEXT);
  public static final ColumnType<Boolean> BOOLEAN =
      new ColumnType<>(
          "boolean",
          fixed(1, Bytes::toBytes, Bytes::toBoolean),
          asLong(value -> value ? 1 : 0, value -> value != 0),
          new Codec<>(Object::toString, ColumnType::parseBoolean));
  public static final ColumnType<Instant> EPOCH_MILLIS =
      new ColumnType<>(
          "epoch-millis",
          fixed(
              8,
              time -> Bytes.toBytes(time.toEpochMilli()),
              bytes -> Instant.ofEpochMilli(Bytes.toLong(bytes))),
          new Codec<>(SortableNumbers::ofInstant, SortableNumbers::toInstant),
          MOMENT_TEXT);
  public static final ColumnType<BigDecimal> NUMBER_TEXT =
      storedAsText("number-text", DECIMAL_ORDER, DECIMAL_TEXT);
  public static final ColumnType<LocalDate> ISO_DATE =
      storedAsText("iso-date", asLong(LocalDate::toEpochDay, LocalDate::ofEpochDay), DATE_TEXT);
  public static final ColumnType<Instant> ISO_TIMESTAMP =
      storedAsText("iso-timestamp", EPOCH_MILLIS.order, MOMENT_TEXT);

  private static final List<ColumnType<?>> ALL =
      List.of(
          TEXT,
          BYTES,
          INT16,
          INT32,
          INT64,
          FLOAT,
          DOUBLE,
          DECIMAL,
          BOOLEAN,
          EPOCH_MILLIS,
          NUMBER_TEXT,
          ISO_DATE,
          ISO_TIMESTAMP);

  private record Codec<V, E>(Function<V, E> encode, Function<E, V> decode) {}

  private final String name;
  private final Codec<T, byte[]> cell;
  private final Codec<T, byte[]> order;
  private final Codec<T, String> text;

  private ColumnType(
      String name, Codec<T, byte[]> cell, Codec<T, byte[]> order, Codec<T, String> text) {
    this.name = name;
    this.cell = cell;
    this.order = order;
    this.text = text;
  }

  public static List<ColumnType<?>> all() {
    return ALL;
  }

  /** The type with a name such as {@code int64}. */
  public static ColumnType<?> named(String name) {
    for (ColumnType<?> type : ALL) {
      if (type.name.equals(name)) {
        return type;
      }
    }
    throw new IllegalArgumentException("Unknown type '" + name + "'; the types are " + ALL);
  }

  public String name() {
    return name;
  }

  /** The bytes that a writer stores for {@code value}. */
  public byte[] toBytes(T value) {
    return cell.encode.apply(value);
  }

  /** The value in a cell's bytes, or null if they are not of this type. */
  public @Nullable T fromBytes(byte[] bytes) {
    return decodeOrNull(cell, bytes);
  }

  /** Reads a value as people type it, or throws {@link IllegalArgumentException}. */
  public T parse(String typed) {
    T value = decodeOrNull(text, typed);
    if (value == null) {
      throw new IllegalArgumentException("'" + typed + "' is not a value of type " + name);
    }
    return value;
  }

  public String format(T value) {
    return text.encode.apply(value);
  }

  public boolean isInteger() {
    return isOneOf(INT16, INT32, INT64);
  }

  public boolean isNumber() {
    return isInteger() || isOneOf(FLOAT, DOUBLE, DECIMAL, NUMBER_TEXT);
  }

  /** Whether values sort as their stored bytes do, so that prefixes make sense. */
  public boolean isByteString() {
    return isOneOf(TEXT, BYTES);
  }

  @Internal
  public byte[] toSortable(T value) {
    return order.encode.apply(value);
  }

  @Internal
  public T fromSortable(byte[] sortable) {
    return order.decode.apply(sortable);
  }

  byte @Nullable [] sortableOfCell(byte[] bytes) {
    if (isByteString()) {
      return bytes;
    }
    T value = fromBytes(bytes);
    return value == null ? null : toSortable(value);
  }

  byte @Nullable [] sortableOfText(String typed) {
    T value = decodeOrNull(text, typed);
    return value == null ? null : toSortable(value);
  }

  /** The values that a comparison can match: all but NaN. */
  ByteRanges comparable() {
    return isOneOf(FLOAT, DOUBLE)
        ? ByteRanges.atLeast(SortableNumbers.ofDouble(Double.NaN)).complement()
        : ByteRanges.ALL;
  }

  @Override
  public String toString() {
    return name;
  }

  private boolean isOneOf(ColumnType<?>... types) {
    return Arrays.asList(types).contains(this);
  }

  private static <V, E> @Nullable V decodeOrNull(Codec<V, E> codec, E encoded) {
    try {
      return codec.decode.apply(encoded);
    } catch (IllegalArgumentException | DateTimeException malformed) {
      return null;
    }
  }

  private static <V> Codec<V, byte[]> fixed(
      int width, Function<V, byte[]> encode, Function<byte[], V> decode) {
    return new Codec<>(
        encode,
        bytes -> {
          checkArgument(bytes.length == width);
          return decode.apply(bytes);
        });
  }

  private static <V> Codec<V, byte[]> asLong(ToLongFunction<V> toLong, LongFunction<V> fromLong) {
    return new Codec<>(
        value -> SortableNumbers.ofLong(toLong.applyAsLong(value)),
        bytes -> fromLong.apply(SortableNumbers.toLong(bytes)));
  }

  private static <V> ColumnType<V> storedAsText(
      String name, Codec<V, byte[]> order, Codec<V, String> text) {
    return new ColumnType<>(
        name,
        new Codec<>(text.encode.andThen(UTF8.encode), UTF8.decode.andThen(text.decode)),
        order,
        text);
  }

  private static BigDecimal readDecimal(byte[] bytes) {
    checkArgument(bytes.length > Integer.BYTES && bytes.length <= MAX_DECIMAL_DIGITS);
    return bounded(Bytes.toBigDecimal(bytes));
  }

  private static BigDecimal parseDecimal(String typed) {
    checkArgument(typed.length() <= 3 * MAX_DECIMAL_DIGITS);
    return bounded(new BigDecimal(typed));
  }

  private static BigDecimal bounded(BigDecimal value) {
    checkArgument(
        value.scale() <= MAX_DECIMAL_DIGITS
            && (long) value.precision() - value.scale() <= MAX_DECIMAL_DIGITS,
        "A decimal may have at most %s digits on each side of its point",
        MAX_DECIMAL_DIGITS);
    return value;
  }

  private static boolean parseBoolean(String typed) {
    checkArgument(typed.equalsIgnoreCase("true") || typed.equalsIgnoreCase("false"));
    return Boolean.parseBoolean(typed);
  }

  /** Text as UTF-8, with {@code \xFF} for any byte. */
  private static byte[] parseBinary(String typed) {
    String bytewise = new String(typed.getBytes(UTF_8), ISO_8859_1);
    return Pattern.compile("\\\\x(\\p{XDigit}{2})")
        .matcher(bytewise)
        .replaceAll(escape ->
            Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(escape.group(1)))))
        .getBytes(ISO_8859_1);
  }
}
