package dev.sidekey.it.model;

import dev.sidekey.client.Page;
import dev.sidekey.client.Query;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.Order;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;

/**
 * A query said twice: to Sidekey, and as plain Java over the rows of a full scan.
 *
 * @param selected the columns to ask for in {@link Form#SELECTED}
 */
public record Probe(
    Condition condition,
    Predicate<Result> matches,
    List<Order> order,
    Comparator<Result> rowOrder,
    List<Field<?>> selected) {
  private static final int PAGES = 3;

  /** The ways to ask for rows. Whole rows are checked against the data, the others may not be. */
  public enum Form {
    ROWS,
    PAGES,
    KEYS,
    SELECTED
  }

  static Probe of(Condition condition, Predicate<Result> matches) {
    return new Probe(condition, matches, List.of(), (_, _) -> 0, List.of());
  }

  public Probe and(Probe other) {
    return new Probe(
        condition.and(other.condition), matches.and(other.matches), order, rowOrder, selected);
  }

  public Probe or(Probe other) {
    return new Probe(
        condition.or(other.condition), matches.or(other.matches), order, rowOrder, selected);
  }

  public Probe ascending(Field<?> field) {
    return thenBy(field.column(), field);
  }

  public Probe descending(Field<?> field) {
    return thenBy(field.column().desc(), field);
  }

  public Probe selecting(Field<?>... fields) {
    return new Probe(condition, matches, order, rowOrder, List.of(fields));
  }

  public List<Form> forms() {
    return Stream.of(Form.values())
        .filter(form -> form != Form.SELECTED || !selected.isEmpty())
        .toList();
  }

  /** The oracle's answer. The sort is stable, so ties stay in key order. */
  public List<Row> expected(Form form, List<Result> table) {
    return table.stream()
        .filter(matches)
        .sorted(rowOrder)
        .map(row -> Row.of(row, cell -> shows(form, cell)))
        .toList();
  }

  /** Sidekey's answer. */
  public List<Row> ask(Form form, Query table) throws IOException {
    Query query = query(table);
    List<Result> results =
        switch (form) {
          case ROWS -> Row.drain(query.scan());
          case PAGES -> pages(query, (int) count(table) / PAGES + 1);
          case KEYS -> Row.drain(query.keysOnly().scan());
          case SELECTED ->
              Row.drain(
                  query
                      .select(selected.stream().map(Field::column).toArray(Column<?>[]::new))
                      .scan());
        };
    return results.stream().map(Row::of).toList();
  }

  public long count(Query table) throws IOException {
    return table.where(condition).count();
  }

  public Query query(Query table) {
    Query query = table.where(condition);
    return order.isEmpty() ? query : query.orderBy(order.toArray(Order[]::new));
  }

  @Override
  public String toString() {
    String text = condition.toString();
    return text.substring(0, Math.min(text.length(), 200))
        + (order.isEmpty() ? "" : " order by " + order);
  }

  private Probe thenBy(Order next, Field<?> field) {
    return new Probe(
        condition,
        matches,
        Stream.concat(order.stream(), Stream.of(next)).toList(),
        rowOrder.thenComparing(field.rowOrder(next.isDescending())),
        selected);
  }

  private boolean shows(Form form, Cell cell) {
    return switch (form) {
      case ROWS, PAGES -> true;
      case KEYS -> false;
      case SELECTED ->
          selected.stream()
              .anyMatch(field -> CellUtil.matchingColumn(cell, field.family(), field.qualifier()));
    };
  }

  private static List<Result> pages(Query query, int size) throws IOException {
    Page page = query.page(size);
    List<Result> results = new ArrayList<>(page.rows());
    while (page.hasMore()) {
      page = query.after(page.token()).page(size);
      results.addAll(page.rows());
    }
    return results;
  }
}
