package dev.sidekey.it.queries;

import dev.sidekey.schema.Column;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A column as the oracle knows it. It looks up what a cell means in a table, so it shares no
 * decoding with Sidekey; any other cell is a missing value.
 */
final class Field<T> {
  final Column<T> column;
  final Comparator<T> order;
  final List<T> operands = new ArrayList<>();
  final List<byte[]> cells = new ArrayList<>();
  Function<T, String> literal = value -> "'" + value.toString().replace("'", "''") + "'";

  /** Whether the first starts with the second; null for a type without prefixes. */
  BiPredicate<T, T> startsWith;

  private final Map<Bytes, List<T>> meanings = new HashMap<>();

  Field(Column<T> column, Comparator<T> order) {
    this.column = column;
    this.order = order;
  }

  Field<T> cell(byte[] cell, List<T> meaning) {
    cells.add(cell);
    meanings.put(new Bytes(cell), meaning);
    meaning.stream().filter(Field::isComparable).forEach(operands::add);
    return this;
  }

  Field<T> cell(String cell, List<T> meaning) {
    return cell(Bytes.toBytes(cell), meaning);
  }

  Field<T> values(Function<T, byte[]> writer, List<T> values) {
    values.forEach(value -> cell(writer.apply(value), List.of(value)));
    return this;
  }

  Field<T> missingIn(String... others) {
    for (String cell : others) {
      cells.add(Bytes.toBytes(cell));
    }
    return this;
  }

  Field<T> literals(Function<T, String> sql) {
    literal = sql;
    return this;
  }

  Field<T> prefixes(BiPredicate<T, T> test) {
    startsWith = test;
    return this;
  }

  byte[] family() {
    return Bytes.toBytes(column.family());
  }

  byte[] qualifier() {
    return Bytes.toBytes(column.qualifier());
  }

  /** Null if the value is missing. */
  List<T> valuesIn(Result row) {
    byte[] cell = row.getValue(family(), qualifier());
    return cell == null ? null : meanings.get(new Bytes(cell));
  }

  Comparator<Result> rowOrder(boolean descending) {
    var seen = new IdentityHashMap<Result, Optional<T>>();
    return Comparator.comparing(
        row ->
            seen.computeIfAbsent(row, _ -> Optional.ofNullable(valuesIn(row)).map(List::getFirst))
                .orElse(null),
        Comparator.nullsLast(descending ? order.reversed() : order));
  }

  static boolean isComparable(Object value) {
    return !(value instanceof Number number && Double.isNaN(number.doubleValue()));
  }
}
