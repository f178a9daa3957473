package dev.sidekey.it.model;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.TreeMap;

/** How much of each kind of thing a run did. */
final class Totals {
  private final Map<String, Long> counts = new TreeMap<>();

  void count(String kind) {
    add(kind, 1);
  }

  synchronized void add(String kind, long more) {
    counts.merge(kind, more, Long::sum);
  }

  synchronized long of(String kind) {
    return counts.getOrDefault(kind, 0L);
  }

  @Override
  public synchronized String toString() {
    return counts.entrySet().stream()
        .map(count -> count.getKey() + " " + count.getValue())
        .collect(joining(", "));
  }
}
