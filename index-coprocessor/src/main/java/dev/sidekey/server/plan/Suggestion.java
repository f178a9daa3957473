package dev.sidekey.server.plan;

import dev.sidekey.schema.Column;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.Order;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.shaded.guava.collect.Iterables;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;

/** The refusal of a condition that no index serves, with the commands that would create some. */
public final class Suggestion {
  private static final Pattern SHELL_SAFE = Pattern.compile("[\\p{L}\\p{N}_.:-]+");

  private Suggestion() {}

  public static RefusedException refusal(TableName table, Condition condition, List<Order> order) {
    List<List<Order>> indexes = indexesFor(condition, order);
    String advice =
        !indexes.isEmpty()
            ? indexes.stream()
                .distinct()
                .map(keys -> command(table, keys))
                .collect(Collectors.joining(" ; ", "Create one, or allow a scan: ", ""))
            : "An index holds only rows that have its first column, so compare a column"
                + (order.isEmpty() || order.get(0).column().isKey()
                    ? ""
                    : ", or add: " + order.get(0).column().label() + " is not null")
                + "; or else allow a scan";
    return new RefusedException(
        RefusedException.Reason.NO_INDEX,
        "No index of " + table + " serves this condition. " + advice);
  }

  /** Equalities first, then the order or one range; none if no index could help. */
  private static List<List<Order>> indexesFor(Condition condition, List<Order> order) {
    Set<Column<?>> equal = new LinkedHashSet<>();
    Set<Column<?>> ranged = new LinkedHashSet<>();
    for (Condition conjunct : condition.conjuncts()) {
      Constraints.Allowed allowed = Constraints.Allowed.by(conjunct);
      if (allowed != null
          && !allowed.missing()
          && conjunct instanceof Condition.Leaf leaf
          && !leaf.column().isKey()) {
        (allowed.values().areSingleValues() ? equal : ranged).add(leaf.column());
      }
    }
    Stream<? extends Order> last =
        order.isEmpty() || equal.isEmpty() ? ranged.stream().limit(1) : order.stream();
    List<Order> keys = new ArrayList<>();
    Stream.concat(equal.stream(), last)
        .filter(
            key -> keys.isEmpty() || (!key.column().isElements() && !keys.contains(key.column())))
        .takeWhile(key -> !key.column().isKey())
        .limit(Index.MAX_KEYS)
        .forEachOrdered(keys::add);
    if (!keys.isEmpty()) {
      return List.of(keys);
    }
    for (Condition conjunct : condition.conjuncts()) {
      if (conjunct instanceof Condition.Any any) {
        List<List<List<Order>>> each =
            any.parts().stream().map(part -> indexesFor(part, List.of())).toList();
        if (each.stream().noneMatch(List::isEmpty)) {
          return each.stream().flatMap(List::stream).toList();
        }
      }
    }
    return List.of();
  }

  private static String command(TableName table, List<Order> keys) {
    String name =
        keys.stream()
            .map(Order::column)
            .map(column ->
                (column.ignoresCase() ? "lower_" : "")
                    + Iterables.getLast(column.path(), column.qualifier()))
            .collect(Collectors.joining("_", "by_", ""))
            .replaceAll("[^\\p{L}\\p{N}]+", "_");
    return keys.stream()
        .map(key -> quoted(key.toString()))
        .collect(
            Collectors.joining(
                " ",
                "sidekey index create "
                    + table
                    + " "
                    + name.substring(0, Math.min(name.length(), 64))
                    + " ",
                ""));
  }

  /** People paste the command into a shell, where a column's name must stay text. */
  private static String quoted(String word) {
    return SHELL_SAFE.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
