package dev.sidekey.it.queries;

import dev.sidekey.client.QueryBuilder;
import dev.sidekey.it.Dice;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.Order;
import dev.sidekey.sql.WhereClause;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;

/**
 * A random query, and the oracle's answer to it.
 *
 * @param index the index that the condition was made for, or null if it may need a scan
 * @param selected null for whole rows
 */
record Question(
    Clause clause,
    boolean asSql,
    Index index,
    boolean forced,
    List<Order> order,
    List<Column<?>> selected,
    long limit) {
  private static final List<Column<?>> COLUMNS =
      Fields.ALL.stream().<Column<?>>map(field -> field.column).toList();
  private static final WhereClause SQL = new WhereClause(COLUMNS);

  /** What the partial indexes hold. */
  static final Clause FLAGGED = Clause.equal(Fields.FLAG, true);

  static Question random(Dice dice, List<Index> indexes) {
    Index index = dice.oneIn(3) ? null : dice.pick(indexes);
    Clause clause =
        index != null
            ? servedBy(index, dice)
            : dice.oneIn(8) ? Clause.always() : Clause.random(dice, 3);
    // Columns of the index itself are the ones that take its shortcuts.
    List<Column<?>> likely = index == null || dice.oneIn(4) ? COLUMNS : index.columns();
    return new Question(
        clause,
        dice.oneIn(2),
        index,
        index != null && dice.oneIn(2),
        dice.oneIn(3) ? List.of() : order(dice, index, likely),
        dice.oneIn(2) ? null : dice.<Column<?>>several(0, 3, () -> dice.pick(likely)),
        dice.oneIn(2) ? Long.MAX_VALUE : dice.below(dice.oneIn(2) ? 10 : 200));
  }

  private static Clause servedBy(Index index, Dice dice) {
    Clause clause = Clause.comparison(dice, Fields.of(index.keys().getFirst().column()));
    for (Column<?> column : index.columns()) {
      clause = dice.oneIn(4) ? clause.and(Clause.test(dice, Fields.of(column))) : clause;
    }
    clause = index.condition().conjuncts().isEmpty() ? clause : clause.and(FLAGGED);
    return dice.oneIn(3) ? clause.and(Clause.random(dice, 2)) : clause;
  }

  private static List<Order> order(Dice dice, Index index, List<Column<?>> likely) {
    List<Order> order = new ArrayList<>();
    if (index != null && dice.oneIn(2)) {
      boolean backwards = dice.oneIn(2);
      List<Order> keys = index.keys();
      int first = dice.below(keys.size());
      for (Order key : keys.subList(first, first + 1 + dice.below(keys.size() - first))) {
        order.add(key.isDescending() == backwards ? key.column() : key.column().desc());
      }
    } else {
      for (Column<?> column : dice.<Column<?>>several(1, 3, () -> dice.pick(likely))) {
        order.add(dice.oneIn(2) ? column : column.desc());
      }
    }
    order.removeIf(key -> key.column().isElements());
    return order;
  }

  /** The condition alone, as aggregates take it. */
  <Q extends QueryBuilder<Q>> Q filter(Q table) {
    Q query = table.where(asSql ? SQL.parse(clause.sql()) : clause.condition());
    return index == null ? query.allowScan() : forced ? query.useIndex(index.name()) : query;
  }

  <Q extends QueryBuilder<Q>> Q rowsOf(Q table) {
    Q query = filter(table).orderBy(order.toArray(Order[]::new)).limit(limit);
    return selected == null ? query : query.select(selected.toArray(Column<?>[]::new));
  }

  /** {@code stored} is the whole hashed table, in its own order. */
  List<String> expectedRows(List<Result> stored) {
    Comparator<Result> sorting = (_, _) -> 0;
    for (Order key : order) {
      sorting = sorting.thenComparing(Fields.of(key.column()).rowOrder(key.isDescending()));
    }
    return stored.stream()
        .filter(clause::holdsFor)
        .sorted(sorting)
        .limit(limit)
        .map(row ->
            Mismatches.text(
                Arrays.copyOfRange(row.getRow(), 1, row.getRow().length),
                Stream.of(row.rawCells()).filter(this::isSelected).toList()))
        .toList();
  }

  private boolean isSelected(Cell cell) {
    return selected == null
        || selected.stream()
            .map(Fields::of)
            .anyMatch(field -> CellUtil.matchingColumn(cell, field.family(), field.qualifier()));
  }

  @Override
  public String toString() {
    return "select %s where %s order by %s limit %d (%s, %s %s)"
        .formatted(
            selected,
            clause.sql(),
            order,
            limit,
            asSql ? "SQL" : "API",
            forced ? "forcing" : "made for",
            index == null ? "a scan" : index.name());
  }
}
