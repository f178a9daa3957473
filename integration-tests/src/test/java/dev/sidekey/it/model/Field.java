package dev.sidekey.it.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidekey.schema.Column;
import dev.sidekey.schema.Condition;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A column, and how the oracle reads and orders its values. The oracle uses none of Sidekey's
 * encodings or conditions, so that a mistake in those cannot cancel itself out.
 *
 * @param decode the values in a cell that a comparison can match
 */
public record Field<T>(Column<T> column, Function<byte[], List<T>> decode, Comparator<T> order) {
  private static final Comparator<String> UTF8_ORDER =
      Comparator.comparing(text -> text.getBytes(UTF_8), Arrays::compareUnsigned);
  private static final Pattern ELEMENT = Pattern.compile("\"([^\"]*)\"");
  private static final Pattern ARRAY = Pattern.compile("\\[(%1$s(,%1$s)*)?]".formatted(ELEMENT));

  public static Field<String> text(String name) {
    return new Field<>(Column.text(name), cell -> List.of(new String(cell, UTF_8)), UTF8_ORDER);
  }

  public static Field<String> textIgnoringCase(String name) {
    return new Field<>(
        Column.text(name).ignoringCase(),
        text(name).decode,
        Comparator.comparing(text -> text.toLowerCase(Locale.ROOT), UTF8_ORDER));
  }

  /** For JSON arrays of strings, written without spaces or escapes. */
  public static Field<String> textElements(String name) {
    return new Field<>(Column.text(name).elements(), Field::elements, UTF8_ORDER);
  }

  public static Field<byte[]> bytes(String name) {
    return new Field<>(Column.bytes(name), List::of, Arrays::compareUnsigned);
  }

  public static Field<Short> int16(String name) {
    return new Field<>(Column.int16(name), fixed(2, ByteBuffer::getShort), Short::compare);
  }

  public static Field<Integer> int32(String name) {
    return new Field<>(Column.int32(name), fixed(4, ByteBuffer::getInt), Integer::compare);
  }

  public static Field<Long> int64(String name) {
    return new Field<>(Column.int64(name), fixed(8, ByteBuffer::getLong), Long::compare);
  }

  public static Field<Double> float64(String name) {
    return new Field<>(
        Column.float64(name),
        fixed(8, ByteBuffer::getDouble)
            .andThen(values -> values.stream().filter(value -> !value.isNaN()).toList()),
        // Adding zero turns -0.0 into 0.0.
        Comparator.comparingDouble(value -> value + 0.0));
  }

  public byte[] family() {
    return Bytes.toBytes(column.family());
  }

  public byte[] qualifier() {
    return Bytes.toBytes(column.qualifier());
  }

  public byte[] encode(T value) {
    return column.type().toBytes(value);
  }

  public Probe eq(T value) {
    return some(column.eq(value), found -> order.compare(found, value) == 0);
  }

  public Probe lt(T value) {
    return some(column.lt(value), found -> order.compare(found, value) < 0);
  }

  public Probe le(T value) {
    return some(column.le(value), found -> order.compare(found, value) <= 0);
  }

  public Probe gt(T value) {
    return some(column.gt(value), found -> order.compare(found, value) > 0);
  }

  public Probe ge(T value) {
    return some(column.ge(value), found -> order.compare(found, value) >= 0);
  }

  public Probe between(T low, T high) {
    return some(
        column.between(low, high),
        found -> order.compare(found, low) >= 0 && order.compare(found, high) <= 0);
  }

  public Probe startsWith(T prefix) {
    return some(
        column.startsWith(prefix), found -> Bytes.startsWith(encode(found), encode(prefix)));
  }

  /** Rows by their value, those without one last. */
  Comparator<Result> rowOrder(boolean descending) {
    return Comparator.comparing(
        row -> valuesIn(row).stream().findFirst().orElse(null),
        Comparator.nullsLast(descending ? order.reversed() : order));
  }

  private Probe some(Condition condition, Predicate<T> matches) {
    return Probe.of(condition, row -> valuesIn(row).stream().anyMatch(matches));
  }

  private List<T> valuesIn(Result row) {
    byte[] cell = row.getValue(family(), qualifier());
    return cell == null ? List.of() : decode.apply(cell);
  }

  private static <T> Function<byte[], List<T>> fixed(int width, Function<ByteBuffer, T> read) {
    return cell -> cell.length == width ? List.of(read.apply(ByteBuffer.wrap(cell))) : List.of();
  }

  private static List<String> elements(byte[] cell) {
    String json = new String(cell, UTF_8);
    return ARRAY.matcher(json).matches()
        ? ELEMENT.matcher(json).results().map(element -> element.group(1)).toList()
        : List.of();
  }
}
