package dev.sidekey.server.plan;

import dev.sidekey.bytes.ByteRanges;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Condition;
import dev.sidekey.shaded.guava.collect.Iterables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What some conjuncts say about each column, and so what else they imply. */
final class Constraints {
  private final List<Condition> conjuncts;
  private final Map<Column<?>, Allowed> byColumn = new HashMap<>();

  /**
   * The values that a column may have, whether it may be missing, and the conjuncts that say so.
   */
  record Allowed(ByteRanges values, boolean missing, List<Condition> by) {
    static @Nullable Allowed by(Condition conjunct) {
      if (conjunct instanceof Condition.Match match) {
        return new Allowed(match.values(), false, List.of(match));
      }
      if (conjunct instanceof Condition.Missing test && !test.column().isElements()) {
        return new Allowed(
            test.isMissing() ? ByteRanges.NONE : ByteRanges.ALL, test.isMissing(), List.of(test));
      }
      return null;
    }

    Allowed and(Allowed other) {
      return new Allowed(
          values.intersect(other.values),
          missing && other.missing,
          Stream.concat(by.stream(), other.by.stream()).toList());
    }

    boolean isWithin(Allowed other) {
      return values.minus(other.values).isEmpty() && (!missing || other.missing);
    }

    boolean isNothing() {
      return values.isEmpty() && !missing;
    }
  }

  Constraints(List<Condition> conjuncts) {
    this.conjuncts = conjuncts;
    for (Condition conjunct : conjuncts) {
      Allowed allowed = Allowed.by(conjunct);
      if (allowed != null
          && conjunct instanceof Condition.Leaf leaf
          && !leaf.column().isElements()) {
        byColumn.merge(leaf.column(), allowed, Allowed::and);
      }
    }
  }

  /** At most one, except for an array: its tests may each hold for a different element. */
  List<Allowed> on(Column<?> column) {
    if (!column.isElements()) {
      Allowed allowed = byColumn.get(column);
      return allowed == null ? List.of() : List.of(allowed);
    }
    return conjuncts.stream()
        .filter(conjunct -> conjunct instanceof Condition.Leaf leaf && leaf.column().equals(column))
        .map(Allowed::by)
        .filter(Objects::nonNull)
        .toList();
  }

  boolean isContradictory() {
    return byColumn.values().stream().anyMatch(Allowed::isNothing);
  }

  /** True only if every row that meets the conjuncts meets {@code condition}. */
  boolean imply(Condition condition) {
    if (condition instanceof Condition.All all) {
      return Iterables.all(all.parts(), this::imply);
    }
    Allowed needed = Allowed.by(condition);
    return conjuncts.contains(condition)
        || (needed != null
            && condition instanceof Condition.Leaf leaf
            && on(leaf.column()).stream().anyMatch(allowed -> allowed.isWithin(needed)))
        || (condition instanceof Condition.Any any && any.parts().stream().anyMatch(this::imply))
        || conjuncts.stream()
            .anyMatch(conjunct ->
                conjunct instanceof Condition.Any any && eachImplies(any.parts(), condition));
  }

  private static boolean eachImplies(List<Condition> options, Condition condition) {
    return options.stream()
        .allMatch(option -> new Constraints(option.conjuncts()).imply(condition));
  }
}
