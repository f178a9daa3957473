package dev.sidekey.it.model;

import dev.sidekey.it.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * When each row or index may have been changing. A check judges all the others, so it needs no
 * pause in the writes.
 */
final class Ledger {
  private static final int HISTORY = 12;

  private final Map<String, Subject> subjects = new HashMap<>();

  private record Span(long from, long to) {}

  private static final class Subject {
    int changesUnderWay;
    long lastChanged;
    final List<Span> expiries = new ArrayList<>();
    final Deque<String> history = new ArrayDeque<>();

    boolean changedIn(long from, long to) {
      // Expiries that are due count as a change that has ended.
      for (Span expiry : expiries) {
        if (expiry.from <= to) {
          lastChanged = Math.max(lastChanged, expiry.to);
        }
      }
      expiries.removeIf(expiry -> expiry.from <= to);
      return changesUnderWay > 0 || lastChanged >= from;
    }
  }

  /** Runs something that changes these rows or indexes. */
  void changing(Collection<String> names, Step change) throws Exception {
    count(names, 1);
    try {
      change.run();
    } finally {
      count(names, -1);
    }
  }

  /** A cell of the row expires at some moment in this span. */
  synchronized void expires(String row, long from, long to) {
    subject(row).expiries.add(new Span(from, to));
  }

  /** The rows and indexes that may have changed between then and now. */
  synchronized Set<String> changedSince(long then) {
    long now = System.currentTimeMillis();
    Set<String> changed = new HashSet<>(subjects.keySet());
    changed.removeIf(name -> !subject(name).changedIn(then, now));
    return changed;
  }

  synchronized void remember(String row, String event) {
    Deque<String> history = subject(row).history;
    history.add(System.currentTimeMillis() + " " + event);
    if (history.size() > HISTORY) {
      history.remove();
    }
  }

  /** The last things done to a row, for a failure's message. */
  synchronized List<String> history(String row) {
    return List.copyOf(subject(row).history);
  }

  private synchronized void count(Collection<String> names, int step) {
    for (String name : names) {
      Subject subject = subject(name);
      subject.changesUnderWay += step;
      subject.lastChanged = Math.max(subject.lastChanged, System.currentTimeMillis());
    }
  }

  private Subject subject(String name) {
    return subjects.computeIfAbsent(name, _ -> new Subject());
  }
}
