package dev.sidekey.it.queries;

import dev.sidekey.it.Dice;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Condition;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.client.Result;

/** One condition three times over: for the Java API, as SQL, and as the oracle evaluates it. */
record Clause(Condition condition, String sql, Function<Result, Truth> oracle) {
  /** In this order, AND is the lesser of two and OR the greater. */
  enum Truth {
    FALSE,
    UNKNOWN,
    TRUE;

    static Truth of(boolean known) {
      return known ? TRUE : FALSE;
    }
  }

  static Clause always() {
    return new Clause(Condition.always(), "", _ -> Truth.TRUE);
  }

  static Clause random(Dice dice, int depth) {
    return switch (depth == 0 ? 0 : dice.below(7)) {
      case 0, 1 -> test(dice, dice.pick(Fields.ALL));
      case 2 -> random(dice, depth - 1).not();
      case 3, 4 -> random(dice, depth - 1).and(random(dice, depth - 1));
      default -> random(dice, depth - 1).or(random(dice, depth - 1));
    };
  }

  /** A test that only rows with a value can pass, so an index on the field serves it. */
  static <T> Clause comparison(Dice dice, Field<T> field) {
    Column<T> column = field.column;
    T a = dice.pick(field.operands);
    T b = dice.pick(field.operands);
    String literal = field.literal.apply(a);
    Function<T, Integer> sign = value -> field.order.compare(value, a);
    return switch (dice.below(field.startsWith == null ? 11 : 13)) {
      case 0 -> some(field, column.ne(a), "<> " + literal, value -> sign.apply(value) != 0);
      case 1 -> some(field, column.lt(a), "< " + literal, value -> sign.apply(value) < 0);
      case 2 -> some(field, column.le(a), "<= " + literal, value -> sign.apply(value) <= 0);
      case 3 -> some(field, column.gt(a), "> " + literal, value -> sign.apply(value) > 0);
      case 4 -> some(field, column.ge(a), ">= " + literal, value -> sign.apply(value) >= 0);
      case 5 ->
          some(
              field,
              column.between(a, b),
              "between " + literal + " and " + field.literal.apply(b),
              value -> sign.apply(value) >= 0 && field.order.compare(value, b) <= 0);
      case 6, 7 -> among(field, dice.several(1, 4, () -> dice.pick(field.operands)));
      case 8, 9, 10 -> equal(field, a);
      default ->
          some(
              field,
              column.startsWith(a),
              "like " + literal.replaceAll("[%_]", "\\\\$0").replaceFirst("'$", "%'"),
              value -> field.startsWith.test(value, a));
    };
  }

  static <T> Clause equal(Field<T> field, T operand) {
    return some(
        field,
        field.column.eq(operand),
        "= " + field.literal.apply(operand),
        value -> field.order.compare(value, operand) == 0);
  }

  static Clause test(Dice dice, Field<?> field) {
    if (!dice.oneIn(7)) {
      return comparison(dice, field);
    }
    boolean missing = dice.oneIn(2);
    return new Clause(
        missing ? field.column.isNull() : field.column.isNotNull(),
        field.column.label() + (missing ? " is null" : " is not null"),
        row -> Truth.of((field.valuesIn(row) == null) == missing));
  }

  Clause and(Clause other) {
    return join(
        other, condition.and(other.condition), "and", BinaryOperator.minBy(Truth::compareTo));
  }

  Clause or(Clause other) {
    return join(other, condition.or(other.condition), "or", BinaryOperator.maxBy(Truth::compareTo));
  }

  Clause not() {
    return new Clause(
        condition.not(),
        "not (" + sql + ")",
        oracle.andThen(truth -> truth == Truth.UNKNOWN ? truth : Truth.of(truth == Truth.FALSE)));
  }

  boolean holdsFor(Result row) {
    return oracle.apply(row) == Truth.TRUE;
  }

  private Clause join(Clause other, Condition joined, String word, BinaryOperator<Truth> logic) {
    return new Clause(
        joined,
        "(" + sql + " " + word + " " + other.sql + ")",
        row -> logic.apply(oracle.apply(row), other.oracle.apply(row)));
  }

  private static <T> Clause among(Field<T> field, List<T> operands) {
    return some(
        field,
        field.column.in(operands),
        operands.stream().map(field.literal).collect(Collectors.joining(", ", "in (", ")")),
        value -> operands.stream().anyMatch(operand -> field.order.compare(value, operand) == 0));
  }

  private static <T> Clause some(
      Field<T> field, Condition condition, String sql, Predicate<T> test) {
    return new Clause(
        condition,
        field.column.label() + " " + sql,
        row -> {
          List<T> values = field.valuesIn(row);
          return values == null || !values.stream().allMatch(Field::isComparable)
              ? Truth.UNKNOWN
              : Truth.of(values.stream().anyMatch(test));
        });
  }
}
