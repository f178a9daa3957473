package dev.sidekey.server.plan;

import dev.sidekey.schema.Condition;
import dev.sidekey.server.entry.IndexFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the ways in which indexes can serve a condition. */
public final class Planner {
  private final Map<Integer, IndexFormat> byPlace;
  private final boolean missingMeansUndecodable;

  /**
   * A row without a cell for an index's first column has no entry, so {@code IS NULL} on that
   * column is served only if {@code missingMeansUndecodable}: the caller wants no row that lacks
   * the cell.
   */
  public Planner(Map<Integer, IndexFormat> byPlace, boolean missingMeansUndecodable) {
    this.byPlace = byPlace;
    this.missingMeansUndecodable = missingMeansUndecodable;
  }

  /** Null if no index serves it. */
  public Access.@Nullable Choice options(Condition condition) {
    return options(condition, List.of());
  }

  private Access.@Nullable Choice options(Condition condition, List<Condition> outer) {
    List<Condition> own = condition.conjuncts();
    List<Condition> known =
        outer.isEmpty() ? own : Stream.concat(outer.stream(), own.stream()).toList();
    Constraints constraints = new Constraints(known);
    if (constraints.isContradictory()) {
      return new Access.Choice(List.of(new Access.Union(List.of(), condition)));
    }
    List<Access> options = new ArrayList<>();
    byPlace.forEach((place, format) -> addLookups(place, format, constraints, own, options));
    for (Condition conjunct : own) {
      if (conjunct instanceof Condition.Any any) {
        addUnion(any, known.stream().filter(Condition.Leaf.class::isInstance).toList(), options);
      }
    }
    return options.isEmpty() ? null : new Access.Choice(options);
  }

  private void addLookups(
      int place,
      IndexFormat format,
      Constraints constraints,
      List<Condition> own,
      List<Access> options) {
    Condition partial = format.index().condition();
    for (Constraints.Allowed first : constraints.on(format.keyColumns().get(0))) {
      if ((first.missing() && !missingMeansUndecodable) || !constraints.imply(partial)) {
        continue;
      }
      Lookup lookup = Lookup.of(place, format, first, constraints);
      if (!partial.conjuncts().isEmpty()) {
        own.stream()
            .filter(new Constraints(partial.conjuncts())::imply)
            .forEach(lookup.settled()::add);
      }
      // One that owes all to the outer conjuncts is an option out there.
      if (!Collections.disjoint(lookup.settled(), own)) {
        options.add(lookup);
      }
    }
  }

  private void addUnion(Condition.Any any, List<Condition> outer, List<Access> options) {
    List<Access> parts = new ArrayList<>();
    for (Condition option : any.parts()) {
      Access part = options(option, outer);
      if (part == null) {
        return;
      }
      parts.add(part);
    }
    options.add(new Access.Union(parts, any));
  }
}
