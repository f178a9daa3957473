package dev.sidekey.schema;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An index's definition: {@code Index.named("by_city").on(city, amount.desc())}.
 *
 * <p>A row has an entry if it has a cell for the first column and meets the index's condition. An
 * index does not enforce uniqueness.
 *
 * @param keys what the entries are sorted by
 * @param included further columns stored in each entry, so that queries for them read no data
 * @param condition which rows a partial index holds
 */
public record Index(String name, List<Order> keys, List<Column<?>> included, Condition condition) {
  public static final int MAX_KEYS = 16;
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_.-]{1,128}");

  public Index {
    checkArgument(
        NAME.matcher(name).matches(),
        "An index's name has 1 to 128 letters, digits, '_', '.' or '-'; '%s' does not",
        name);
    checkArgument(
        !keys.isEmpty() && keys.size() <= MAX_KEYS,
        "An index has 1 to %s columns (sidekey.max.index.columns); %s has %s",
        MAX_KEYS,
        name,
        keys.size());
    checkArgument(
        keys.stream().map(Order::column).distinct().count() == keys.size(),
        "Index %s names a column twice",
        name);
    checkArgument(
        keys.stream().skip(1).noneMatch(key -> key.column().isElements()),
        "An array's elements can only be the first column of an index; in %s they are not",
        name);
    checkArgument(
        columnsOf(keys, included, condition).noneMatch(Column::isKey),
        "Index %s names the row key, which every entry holds already",
        name);
    keys = List.copyOf(keys);
    included = List.copyOf(included);
  }

  public static Named named(String name) {
    return new Named(name);
  }

  /** An index that has a name, but no columns yet. */
  public record Named(String name) {
    public Index on(Order... keys) {
      return new Index(name, List.of(keys), List.of(), Condition.always());
    }
  }

  /** Makes it a covering index, which stores the cells of these columns and of its keys. */
  public Index include(Column<?>... columns) {
    return new Index(
        name, keys, Stream.concat(included.stream(), Stream.of(columns)).toList(), condition);
  }

  /** Makes it a partial index, used only by queries that imply {@code rows}. */
  public Index where(Condition rows) {
    return new Index(name, keys, included, condition.and(rows));
  }

  /** Whether it holds an entry for each element of an array. */
  public boolean isOnElements() {
    return keys.get(0).column().isElements();
  }

  /** Every column that it reads. */
  public List<Column<?>> columns() {
    return columnsOf(keys, included, condition).distinct().toList();
  }

  private static Stream<Column<?>> columnsOf(
      List<Order> keys, List<Column<?>> included, Condition condition) {
    return Stream.concat(
        Stream.concat(keys.stream().map(Order::column), included.stream()), condition.columns());
  }

  @Override
  public String toString() {
    return name
        + " on "
        + ConditionText.joined(keys, ", ", "")
        + (included.isEmpty() ? "" : " include " + ConditionText.joined(included, ", ", ""))
        + (condition.conjuncts().isEmpty() ? "" : " where " + condition);
  }
}
