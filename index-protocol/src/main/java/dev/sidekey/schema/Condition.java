package dev.sidekey.schema;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Which rows a query wants. Start from a {@link Column}: {@code
 * city.eq("Lyon").and(amount.ge(5L))}.
 *
 * <p>As in SQL, a comparison with a missing value is unknown, and so is its negation. Negations are
 * pushed down to the comparisons as a condition is built, so evaluating one needs only true and
 * false.
 */
public sealed interface Condition {
  /** Holds for every row. */
  static Condition always() {
    return new All(List.of());
  }

  static Condition all(List<Condition> parts) {
    List<Condition> flat = new ArrayList<>();
    parts.forEach(part -> flat.addAll(part.conjuncts()));
    return flat.size() == 1 ? flat.get(0) : new All(List.copyOf(flat));
  }

  static Condition any(List<Condition> parts) {
    List<Condition> flat = new ArrayList<>();
    Map<Column<?>, List<ByteRange>> valuesByColumn = new LinkedHashMap<>();
    for (Condition part : parts) {
      for (Condition option : part instanceof Any any ? any.parts : List.of(part)) {
        if (option instanceof Match match) {
          valuesByColumn
              .computeIfAbsent(match.column, column -> new ArrayList<>())
              .addAll(match.values.list());
        } else {
          flat.add(option);
        }
      }
    }
    valuesByColumn.forEach((column, values) -> flat.add(new Match(column, ByteRanges.of(values))));
    return flat.size() == 1 ? flat.get(0) : new Any(List.copyOf(flat));
  }

  default Condition and(Condition other) {
    return all(List.of(this, other));
  }

  default Condition or(Condition other) {
    return any(List.of(this, other));
  }

  Condition not();

  @Internal
  boolean test(RowValues row);

  /** The columns that it reads, with repeats. */
  @Internal
  Stream<Column<?>> columns();

  /** The conditions that must all hold for this one to. */
  @Internal
  default List<Condition> conjuncts() {
    return List.of(this);
  }

  /** Every part holds. */
  @Internal
  record All(List<Condition> parts) implements Condition {
    @Override
    public Condition not() {
      return any(parts.stream().map(Condition::not).toList());
    }

    @Override
    public boolean test(RowValues row) {
      for (Condition part : parts) {
        if (!part.test(row)) {
          return false;
        }
      }
      return true;
    }

    @Override
    public Stream<Column<?>> columns() {
      return parts.stream().flatMap(Condition::columns);
    }

    @Override
    public List<Condition> conjuncts() {
      return parts;
    }

    @Override
    public String toString() {
      return ConditionText.joined(parts, " and ", "true");
    }
  }

  /** Some part holds. */
  @Internal
  record Any(List<Condition> parts) implements Condition {
    @Override
    public Condition not() {
      return all(parts.stream().map(Condition::not).toList());
    }

    @Override
    public boolean test(RowValues row) {
      return parts.stream().anyMatch(part -> part.test(row));
    }

    @Override
    public Stream<Column<?>> columns() {
      return parts.stream().flatMap(Condition::columns);
    }

    @Override
    public String toString() {
      return "(" + ConditionText.joined(parts, " or ", "false") + ")";
    }
  }

  /** A test of one column. */
  @Internal
  sealed interface Leaf extends Condition {
    Column<?> column();

    @Override
    default Stream<Column<?>> columns() {
      return Stream.of(column());
    }
  }

  /** The column has a value among {@code values}. */
  @Internal
  record Match(Column<?> column, ByteRanges values) implements Leaf {
    @Override
    public Condition not() {
      return column.isElements() ? new NoElement(this) : column.matching(values.complement());
    }

    @Override
    public boolean test(RowValues row) {
      List<byte[]> found = row.of(column);
      if (found != null) {
        for (byte[] value : found) {
          if (values.contains(value)) {
            return true;
          }
        }
      }
      return false;
    }

    @Override
    public String toString() {
      return ConditionText.match(column, values);
    }
  }

  /** There is an array, and none of its elements matches. */
  @Internal
  record NoElement(Match match) implements Leaf {
    @Override
    public Column<?> column() {
      return match.column;
    }

    @Override
    public Condition not() {
      return match;
    }

    @Override
    public boolean test(RowValues row) {
      return row.of(match.column) != null && !match.test(row);
    }

    @Override
    public String toString() {
      return "not " + match;
    }
  }

  /** The column is missing, or it is not. */
  @Internal
  record Missing(Column<?> column, boolean isMissing) implements Leaf {
    @Override
    public Condition not() {
      return new Missing(column, !isMissing);
    }

    @Override
    public boolean test(RowValues row) {
      return (row.of(column) == null) == isMissing;
    }

    @Override
    public String toString() {
      return column.label() + (isMissing ? " is null" : " is not null");
    }
  }
}
