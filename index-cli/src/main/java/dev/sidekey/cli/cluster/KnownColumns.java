package dev.sidekey.cli.cluster;

import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.Order;
import dev.sidekey.sql.ConditionSyntaxException;
import dev.sidekey.sql.WhereClause;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Finds the columns that a command's arguments mean, among those whose types a table knows. */
public record KnownColumns(List<Column<?>> all) {
  private static final String DESCENDING = ":desc";
  private static final Pattern SPEC = Pattern.compile("[^\"][^:]*:.+:[a-z0-9-]+");
  private static final Pattern EXPRESSION = Pattern.compile("(?i)\".*|lower\\(.*|.*->.*|.*\\[]");

  /** A mistake in a condition, with the text that its position counts in. */
  public static final class BadCondition extends IllegalArgumentException {
    private static final long serialVersionUID = 1;
    private static final int CONTEXT = 30;

    private final String excerpt;

    BadCondition(String condition, ConditionSyntaxException mistake) {
      super(mistake.getMessage(), mistake);
      int[] text = condition.codePoints().toArray();
      int at = Math.min(mistake.position() - 1, text.length);
      int from = Math.max(0, at - CONTEXT);
      int to = Math.min(text.length, at + CONTEXT);
      excerpt =
          (from > 0 ? "..." : "")
              + new String(text, from, at - from)
              + ">>>"
              + new String(text, at, to - at)
              + (to < text.length ? "..." : "");
    }

    /** The text around the mistake, with its place marked. */
    public String excerpt() {
      return excerpt;
    }
  }

  public Condition condition(String text) {
    try {
      return parser().parse(text);
    } catch (ConditionSyntaxException e) {
      throw new BadCondition(text, e);
    }
  }

  /** By its name, by an expression as in a condition, or as {@code family:qualifier:type}. */
  public Column<?> column(String name) {
    if (!isKnown(name) && SPEC.matcher(name).matches()) {
      return Column.parse(name);
    }
    boolean isExpression = !isKnown(name) && EXPRESSION.matcher(name).matches();
    try {
      return parser().column(isExpression ? name : '"' + name.replace("\"", "\"\"") + '"');
    } catch (ConditionSyntaxException e) {
      throw new IllegalArgumentException(
          StringUtils.capitalize(StringUtils.substringAfter(e.getMessage(), ": "))
              + ". A new column is written family:qualifier:type",
          e);
    }
  }

  /** A column, perhaps followed by {@code :desc}. */
  public Order order(String name) {
    return name.endsWith(DESCENDING) && !isKnown(name)
        ? column(name.substring(0, name.length() - DESCENDING.length())).desc()
        : column(name);
  }

  /** The names in a list with commas, unless the whole is one column's name. */
  public Stream<String> split(String names) {
    return isKnown(names) ? Stream.of(names) : Stream.of(names.split(",", -1)).map(String::strip);
  }

  /** One column for each cell: the first known, and text where that is a part of a JSON cell. */
  public List<Column<?>> cells() {
    Map<String, Column<?>> cells = new LinkedHashMap<>();
    for (Column<?> column : all) {
      ColumnType<?> type = column.isJson() ? ColumnType.TEXT : column.type();
      cells.computeIfAbsent(cellName(column), name -> Column.of(name, type));
    }
    return List.copyOf(cells.values());
  }

  /** Output heads the row key "key", unless a column has that name. */
  private WhereClause parser() {
    return isKnown("key") ? new WhereClause(all) : new WhereClause(all).withKeyNamed("key");
  }

  private static String cellName(Column<?> column) {
    return column.family() + ":" + column.qualifier();
  }

  private boolean isKnown(String name) {
    return all.stream()
        .anyMatch(column ->
            name.equalsIgnoreCase(column.qualifier()) || name.equalsIgnoreCase(cellName(column)));
  }
}
