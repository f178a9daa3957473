package dev.sidekey.server.plan;

import dev.sidekey.schema.Condition;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A way to find candidate rows: all that match, and perhaps others. */
public sealed interface Access permits Lookup, Access.Union, Access.Intersection, Access.Choice {
  /** The conjuncts that hold for every candidate that comes from exact entries. */
  Set<Condition> settled();

  Stream<Lookup> lookups();

  /** The candidates of any part; with no parts, none. */
  record Union(List<Access> parts, Condition disjunction) implements Access {
    @Override
    public Set<Condition> settled() {
      List<Condition> options = disjunction instanceof Condition.Any any ? any.parts() : List.of();
      for (int i = 0; i < parts.size(); i++) {
        if (!parts.get(i).settled().containsAll(options.get(i).conjuncts())) {
          return Set.of();
        }
      }
      return Set.of(disjunction);
    }

    @Override
    public Stream<Lookup> lookups() {
      return parts.stream().flatMap(Access::lookups);
    }

    @Override
    public String toString() {
      return parts.isEmpty() ? "nothing can match" : "union of " + parts;
    }
  }

  /** The candidates of every part. */
  record Intersection(List<Access> parts) implements Access {
    @Override
    public Set<Condition> settled() {
      return parts.stream().flatMap(part -> part.settled().stream()).collect(Collectors.toSet());
    }

    @Override
    public Stream<Lookup> lookups() {
      return parts.stream().flatMap(Access::lookups);
    }

    @Override
    public String toString() {
      return "intersection of " + parts;
    }
  }

  /** Any one of these would do. The {@link Chooser} leaves none in a plan. */
  record Choice(List<Access> options) implements Access {
    @Override
    public Set<Condition> settled() {
      return Set.of();
    }

    @Override
    public Stream<Lookup> lookups() {
      return options.stream().flatMap(Access::lookups);
    }
  }
}
