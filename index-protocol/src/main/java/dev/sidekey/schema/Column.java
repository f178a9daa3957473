package dev.sidekey.schema;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A typed value that a row yields: a cell, or something derived from one.
 *
 * <pre>{@code
 * Column.int64("d:amount")
 * Column.text("d:email").ignoringCase()
 * Column.text("d:profile").field("address", "city")
 * Column.text("d:tags").elements()
 * }</pre>
 *
 * @param <T> the Java type of its values
 */
public final class Column<T> implements Order {
  /** No family has this name, since HBase allows no colon in one. */
  private static final String KEY_FAMILY = ":";

  private static final String KEY_NAME = "_key";

  private final String family;
  private final String qualifier;
  private final ColumnType<T> type;
  private final List<String> path;
  private final boolean elements;
  private final boolean ignoresCase;
  private final byte[] familyBytes;
  private final byte[] qualifierBytes;

  @Internal
  public Column(
      String family,
      String qualifier,
      ColumnType<T> type,
      List<String> path,
      boolean elements,
      boolean ignoresCase) {
    checkArgument(
        !family.isEmpty() && !qualifier.isEmpty(),
        "A column is named family:qualifier, not '%s:%s'",
        family,
        qualifier);
    checkArgument(
        !ignoresCase || type.equals(ColumnType.TEXT),
        "Only text has letter case; %s is %s",
        qualifier,
        type);
    checkArgument(
        !family.equals(KEY_FAMILY)
            || (type.isByteString() && path.isEmpty() && !elements && !ignoresCase),
        "A row key is compared whole, as text or bytes");
    this.family = family;
    this.qualifier = qualifier;
    this.type = type;
    this.path = List.copyOf(path);
    this.elements = elements;
    this.ignoresCase = ignoresCase;
    this.familyBytes = Bytes.toBytes(family);
    this.qualifierBytes = Bytes.toBytes(qualifier);
  }

  /** The cell {@code family:qualifier}, read as {@code type}. */
  public static <T> Column<T> of(String name, ColumnType<T> type) {
    int colon = name.indexOf(':');
    checkArgument(colon > 0, "A column is named family:qualifier, not '%s'", name);
    return new Column<>(
        name.substring(0, colon), name.substring(colon + 1), type, List.of(), false, false);
  }

  /**
   * Reads what {@link #toString} writes: {@code d:amount:int64}, {@code lower(d:email):text},
   * {@code d:profile->address.city:text} or {@code d:tags[]:text}.
   */
  public static Column<?> parse(String spec) {
    int colon = spec.lastIndexOf(':');
    checkArgument(
        colon > spec.indexOf(':'), "A column is written family:qualifier:type, not '%s'", spec);
    ColumnType<?> type = ColumnType.named(spec.substring(colon + 1));
    String name = spec.substring(0, colon);
    if (name.startsWith("lower(") && name.endsWith(")")) {
      return parse(name.substring("lower(".length(), name.length() - 1) + ":" + type)
          .ignoringCase();
    }
    if (name.endsWith("[]")) {
      return parse(name.substring(0, name.length() - 2) + ":" + type).elements();
    }
    int arrow = name.indexOf("->");
    return arrow < 0
        ? of(name, type)
        : of(name.substring(0, arrow), type).field(name.substring(arrow + 2).split("\\.", -1));
  }

  /** The application's row key as text, for conditions and orders. */
  public static Column<String> key() {
    return key(ColumnType.TEXT);
  }

  /** The application's row key, as {@link ColumnType#TEXT} or {@link ColumnType#BYTES}. */
  public static <T> Column<T> key(ColumnType<T> type) {
    return new Column<>(KEY_FAMILY, KEY_NAME, type, List.of(), false, false);
  }

  public static Column<String> text(String name) {
    return of(name, ColumnType.TEXT);
  }

  public static Column<byte[]> bytes(String name) {
    return of(name, ColumnType.BYTES);
  }

  public static Column<Short> int16(String name) {
    return of(name, ColumnType.INT16);
  }

  public static Column<Integer> int32(String name) {
    return of(name, ColumnType.INT32);
  }

  public static Column<Long> int64(String name) {
    return of(name, ColumnType.INT64);
  }

  public static Column<Float> float32(String name) {
    return of(name, ColumnType.FLOAT);
  }

  public static Column<Double> float64(String name) {
    return of(name, ColumnType.DOUBLE);
  }

  public static Column<BigDecimal> decimal(String name) {
    return of(name, ColumnType.DECIMAL);
  }

  public static Column<Boolean> bool(String name) {
    return of(name, ColumnType.BOOLEAN);
  }

  public static Column<Instant> epochMillis(String name) {
    return of(name, ColumnType.EPOCH_MILLIS);
  }

  public static Column<BigDecimal> numberText(String name) {
    return of(name, ColumnType.NUMBER_TEXT);
  }

  public static Column<LocalDate> isoDate(String name) {
    return of(name, ColumnType.ISO_DATE);
  }

  public static Column<Instant> isoTimestamp(String name) {
    return of(name, ColumnType.ISO_TIMESTAMP);
  }

  /** The same text, compared and sorted without regard to letter case. */
  public Column<T> ignoringCase() {
    return new Column<>(family, qualifier, type, path, elements, true);
  }

  /** The scalar at this path in a cell that holds a JSON object, read as this column's type. */
  public Column<T> field(String... steps) {
    checkArgument(!elements, "Name the field before asking for its elements");
    return new Column<>(
        family,
        qualifier,
        type,
        Stream.concat(path.stream(), Stream.of(steps)).toList(),
        false,
        ignoresCase);
  }

  /** Each scalar of a JSON array. A comparison holds if it holds for some element. */
  public Column<T> elements() {
    return new Column<>(family, qualifier, type, path, true, ignoresCase);
  }

  public Order desc() {
    return new Descending(this);
  }

  public Condition eq(T value) {
    return compare(Comparison.EQUAL, value);
  }

  public Condition ne(T value) {
    return compare(Comparison.NOT_EQUAL, value);
  }

  public Condition lt(T value) {
    return compare(Comparison.LESS, value);
  }

  public Condition le(T value) {
    return compare(Comparison.AT_MOST, value);
  }

  public Condition gt(T value) {
    return compare(Comparison.GREATER, value);
  }

  public Condition ge(T value) {
    return compare(Comparison.AT_LEAST, value);
  }

  /** Both ends are included. */
  public Condition between(T low, T high) {
    return matching(
        valuesThatAre(Comparison.AT_LEAST, low).intersect(valuesThatAre(Comparison.AT_MOST, high)));
  }

  public Condition in(Collection<? extends T> values) {
    return matching(
        ByteRanges.of(values.stream().map(value -> ByteRange.only(sortable(value))).toList()));
  }

  /** For text and bytes. */
  public Condition startsWith(T prefix) {
    checkArgument(
        type.isByteString(), "Only text and bytes have prefixes; %s is %s", label(), type);
    return matching(ByteRanges.of(ByteRange.startingWith(sortable(prefix))));
  }

  /** The cell is absent, or does not decode as this column's type. */
  public Condition isNull() {
    return new Condition.Missing(this, true);
  }

  public Condition isNotNull() {
    return new Condition.Missing(this, false);
  }

  /** This column's value in a row, as written; null if missing. Not for {@link #elements()}. */
  public @Nullable T valueIn(Result row) {
    checkArgument(!elements, "%s has several values", label());
    byte[] cell = isKey() ? row.getRow() : row.getValue(familyBytes, qualifierBytes);
    if (cell == null || !isJson()) {
      return cell == null ? null : type.fromBytes(cell);
    }
    List<String> found = JsonFields.scalars(cell, path, false);
    return found == null || type.sortableOfText(found.get(0)) == null
        ? null
        : type.parse(found.get(0));
  }

  /** Adds a value of this column to {@code put}. Not for parts of a JSON cell. */
  public Put addTo(Put put, T value) {
    checkArgument(!isKey(), "A Put takes its key when it is made");
    checkArgument(!isJson(), "%s is part of a JSON cell; write the whole cell", label());
    return put.addColumn(familyBytes, qualifierBytes, type.toBytes(value));
  }

  public String family() {
    return family;
  }

  public String qualifier() {
    return qualifier;
  }

  public ColumnType<T> type() {
    return type;
  }

  public List<String> path() {
    return path;
  }

  /** Whether it is the row key, and no cell. */
  public boolean isKey() {
    return family.equals(KEY_FAMILY);
  }

  public boolean isElements() {
    return elements;
  }

  public boolean ignoresCase() {
    return ignoresCase;
  }

  public boolean isJson() {
    return elements || !path.isEmpty();
  }

  @Override
  public Column<T> column() {
    return this;
  }

  @Override
  public boolean isDescending() {
    return false;
  }

  @Internal
  public byte[] familyBytes() {
    return familyBytes;
  }

  @Internal
  public byte[] qualifierBytes() {
    return qualifierBytes;
  }

  @Internal
  public boolean readsSameCellAs(Column<?> other) {
    return qualifier.equals(other.qualifier) && family.equals(other.family);
  }

  /**
   * The sortable values that a cell yields; null if it yields none, which an empty array is not.
   */
  @Internal
  public @Nullable List<byte[]> sortableValues(byte[] cell) {
    if (!isJson()) {
      byte[] value = type.sortableOfCell(cell);
      return value == null ? null : List.of(folded(value));
    }
    List<String> scalars = JsonFields.scalars(cell, path, elements);
    if (scalars == null) {
      return null;
    }
    List<byte[]> values =
        scalars.stream()
            .map(type::sortableOfText)
            .filter(Objects::nonNull)
            .map(this::folded)
            .toList();
    return values.isEmpty() && !elements ? null : values;
  }

  /** Whether the cell is not what this column expects. A JSON object may lack a field. */
  @Internal
  public boolean isUndecodable(byte[] cell) {
    return sortableValues(cell) == null
        && (!isJson()
            || JsonFields.parse(cell) == null
            || JsonFields.scalars(cell, path, elements) != null);
  }

  @Internal
  public byte[] sortable(T value) {
    return folded(type.toSortable(value));
  }

  @Internal
  public Condition matching(ByteRanges sortableValues) {
    return new Condition.Match(this, sortableValues.intersect(type.comparable()));
  }

  private Condition compare(Comparison comparison, T value) {
    return matching(valuesThatAre(comparison, value));
  }

  private ByteRanges valuesThatAre(Comparison comparison, T value) {
    byte[] position = sortable(value);
    return type.comparable().contains(position)
        ? comparison.valuesAgainst(position)
        : ByteRanges.NONE;
  }

  private byte[] folded(byte[] sortable) {
    return ignoresCase ? CaseFolding.fold(sortable) : sortable;
  }

  /** How a condition names this column, such as {@code lower(d:email)}. */
  public String label() {
    if (isKey()) {
      return KEY_NAME;
    }
    String name =
        family
            + ":"
            + qualifier
            + (path.isEmpty() ? "" : "->" + String.join(".", path))
            + (elements ? "[]" : "");
    return ignoresCase ? "lower(" + name + ")" : name;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Column<?> column
        && readsSameCellAs(column)
        && type.equals(column.type)
        && path.equals(column.path)
        && elements == column.elements
        && ignoresCase == column.ignoresCase;
  }

  @Override
  public int hashCode() {
    return 31 * qualifier.hashCode() + path.hashCode();
  }

  @Override
  public String toString() {
    return label() + ":" + type;
  }
}
