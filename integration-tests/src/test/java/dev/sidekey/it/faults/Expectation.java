package dev.sidekey.it.faults;

import dev.sidekey.it.model.Probe;
import java.util.List;
import java.util.Optional;

/**
 * A query, which must agree with a full scan.
 *
 * @param rows the keys that both must give, in order; empty where HBase itself may give several
 *     answers
 */
record Expectation(Probe probe, Optional<List<String>> rows) {
  static Expectation finds(Probe probe, String... rows) {
    return finds(probe, List.of(rows));
  }

  static Expectation finds(Probe probe, List<String> rows) {
    return new Expectation(probe, Optional.of(rows));
  }

  static Expectation findsNothing(Probe probe) {
    return finds(probe, List.of());
  }

  static Expectation followsScan(Probe probe) {
    return new Expectation(probe, Optional.empty());
  }
}
