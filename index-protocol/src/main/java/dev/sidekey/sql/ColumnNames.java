package dev.sidekey.sql;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** Finds the column that a name in a condition means. */
final class ColumnNames {
  private final List<Column<?>> known;

  private final @Nullable String keyName;

  ColumnNames(List<Column<?>> known, @Nullable String keyName) {
    this.known = known;
    this.keyName = keyName;
  }

  ColumnNames withKeyNamed(String name) {
    return new ColumnNames(known, name);
  }

  /** A part of a JSON cell that no index or declaration types is read as {@code otherwise}. */
  Column<?> resolve(String name, List<String> path, boolean elements, ColumnType<?> otherwise) {
    if ((name.equalsIgnoreCase(keyName) || name.equalsIgnoreCase(Column.key().label()))
        && named(name::equals).isEmpty()) {
      checkArgument(path.isEmpty() && !elements, "the row key has no fields or elements");
      return Column.key();
    }
    List<Column<?>> onCell = cell(name);
    ColumnType<?> type =
        onCell.stream()
            .filter(column -> column.path().equals(path) && column.isElements() == elements)
            .<ColumnType<?>>map(Column::type)
            .findFirst()
            .orElse(path.isEmpty() && !elements ? ColumnType.TEXT : otherwise);
    return new Column<>(
        onCell.get(0).family(), onCell.get(0).qualifier(), type, path, elements, false);
  }

  /** The known columns that read the one cell which {@code name} means. */
  private List<Column<?>> cell(String name) {
    List<Column<?>> found = named(name::equals);
    if (found.isEmpty()) {
      found = named(name::equalsIgnoreCase);
    }
    checkArgument(
        !known.isEmpty(),
        "there is no column '%s': the table has no index and no declared columns",
        name);
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          "there is no column '" + name + "'; the nearest is '" + nearest(name) + "'");
    }
    List<String> cells =
        found.stream().map(column -> '"' + fullName(column) + '"').distinct().toList();
    checkArgument(
        cells.size() == 1, "'%s' is ambiguous; write %s", name, String.join(" or ", cells));
    return found;
  }

  private List<Column<?>> named(Predicate<String> isName) {
    return known.stream()
        .filter(column -> isName.test(column.qualifier()) || isName.test(fullName(column)))
        .toList();
  }

  private String nearest(String name) {
    String wanted = name.toLowerCase(Locale.ROOT);
    return known.stream()
        .map(column -> name.contains(":") ? fullName(column) : column.qualifier())
        .min(
            Comparator.comparing(candidate ->
                LevenshteinDistance.getDefaultInstance()
                    .apply(wanted, candidate.toLowerCase(Locale.ROOT))))
        .orElseThrow();
  }

  private static String fullName(Column<?> column) {
    return column.family() + ":" + column.qualifier();
  }
}
