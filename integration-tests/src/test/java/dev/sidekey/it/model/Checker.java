package dev.sidekey.it.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Query;
import dev.sidekey.it.Await;
import dev.sidekey.it.Dice;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Compares Sidekey's answers with a full scan.
 *
 * <p>HBase's own answer can change with a flush, a compaction or an expiry. So queries run between
 * two scans, and a row is judged if nobody wrote it meanwhile and both scans show it alike.
 */
record Checker(World world, Dice dice) {
  private static final int ROWS_EXPLAINED = 3;

  private record Answer(Probe probe, String index, Map<Probe.Form, List<Row>> rows, long count) {}

  List<Result> scan() throws IOException {
    return scan(new Scan());
  }

  /** Judges one query on the rows that nobody writes, which are exactly as first scanned. */
  void checkStillRows(List<Result> stillRows) throws Exception {
    for (Answer answer : ask(Vocabulary.STILL, List.of(dice.pick(Schema.INDEXES)))) {
      judge(answer, stillRows, Set.of());
      world.checks().count("queries of still rows");
    }
    Thread.sleep(dice.between(0, 20));
  }

  /** Judges a few queries beside the writers, and now and then many while they pause. */
  void checkBusyRows() throws Exception {
    if (!dice.oneIn(20)) {
      check(List.of(dice.pick(Schema.INDEXES)));
      return;
    }
    world.writing().writeLock().lock();
    try {
      checkAtRest();
    } finally {
      world.writing().writeLock().unlock();
    }
  }

  /** Checks every index while no writer runs, when few rows are unsettled. */
  void checkAtRest() throws IOException {
    check(Schema.INDEXES);
    for (Index index : Schema.INDEXES) {
      checkCount(Vocabulary.BUSY.probe(index, dice));
    }
  }

  /**
   * Checks an exact count for each index. Call it when writes and faults have ended; it waits until
   * no cell expires during a check.
   */
  void checkExactCounts() throws Exception {
    for (Index index : Schema.INDEXES) {
      Probe probe = Vocabulary.BUSY.probe(index, dice);
      Await.until("no row changes during the count of " + probe, () -> checkCount(probe));
    }
  }

  /** Checks one count between two scans, and returns whether its bounds were exact. */
  private boolean checkCount(Probe probe) throws IOException {
    long began = System.currentTimeMillis();
    List<Result> before = scan();
    long count = probe.count(world.cluster().sidekey().query(world.table()).allowScan());
    Set<String> unsettled = findUnsettledRows(began, before);
    assertCount(probe, "any index", count, before, unsettled);
    return unsettled.isEmpty();
  }

  private void check(List<Index> indexes) throws IOException {
    long began = System.currentTimeMillis();
    List<Result> before = scan();
    List<Answer> answers = ask(Vocabulary.BUSY, indexes);
    Set<String> unsettled = findUnsettledRows(began, before);
    for (Answer answer : answers) {
      judge(answer, before, unsettled);
      world.checks().count("queries of busy rows");
    }
  }

  /** Returns the rows that may have changed since {@code began}, when {@code before} was read. */
  private Set<String> findUnsettledRows(long began, List<Result> before) throws IOException {
    List<Result> after = scan();
    Set<String> unsettled = new HashSet<>(world.ledger().changedSince(began));
    unsettled.addAll(
        differing(before.stream().map(Row::of).toList(), after.stream().map(Row::of).toList()));
    return unsettled;
  }

  private List<Answer> ask(Vocabulary vocabulary, List<Index> indexes) throws IOException {
    Query table = world.cluster().sidekey().query(world.table());
    List<Answer> answers = new ArrayList<>();
    for (Index index : indexes) {
      long began = System.currentTimeMillis();
      try {
        answers.add(
            dice.oneIn(8)
                ? ask(vocabulary.mixedProbe(dice), "any index", table.allowScan())
                : ask(vocabulary.probe(index, dice), index.name(), table.useIndex(index.name())));
      } catch (RefusedException e) {
        if (!world.ledger().changedSince(began).contains(index.name())) {
          throw e;
        }
        world.checks().count("refused for a dropped index");
      }
    }
    return answers;
  }

  private static Answer ask(Probe probe, String index, Query table) throws IOException {
    Map<Probe.Form, List<Row>> rows = new EnumMap<>(Probe.Form.class);
    for (Probe.Form form : probe.forms()) {
      rows.put(form, probe.ask(form, table));
    }
    return new Answer(probe, index, rows, probe.count(table));
  }

  private void judge(Answer answer, List<Result> table, Set<String> unsettled) throws IOException {
    Probe probe = answer.probe;
    for (Probe.Form form : probe.forms()) {
      List<Row> expected = without(unsettled, probe.expected(form, table));
      List<Row> actual = without(unsettled, answer.rows.get(form));
      if (!actual.equals(expected)) {
        throw new AssertionError(
            "Wrong %s for %s through %s%s"
                .formatted(form, probe, answer.index, explain(expected, actual)));
      }
      world.checks().add("rows compared", expected.size());
    }
    assertCount(probe, answer.index, answer.count, table, unsettled);
  }

  /** Each settled row that matches must be in {@code count}, and each unsettled row may be. */
  private void assertCount(
      Probe probe, String index, long count, List<Result> table, Set<String> unsettled) {
    long settledCount = without(unsettled, probe.expected(Probe.Form.KEYS, table)).size();
    assertThat(count)
        .as("count of %s through %s, with %d unsettled rows", probe, index, unsettled.size())
        .isBetween(settledCount, settledCount + unsettled.size());
    world.checks().count(unsettled.isEmpty() ? "exact counts" : "bounded counts");
  }

  private String explain(List<Row> expected, List<Row> actual) throws IOException {
    Set<String> wrong = differing(expected, actual);
    if (wrong.isEmpty()) {
      return "\nRows are repeated or out of order.\nexpected: " + expected + "\nactual: " + actual;
    }
    StringBuilder text = new StringBuilder("; " + wrong.size() + " rows differ");
    for (String key : wrong.stream().limit(ROWS_EXPLAINED).toList()) {
      byte[] row = Bytes.toBytesBinary(key);
      Scan stored = new Scan().withStartRow(row).withStopRow(row, true).setRaw(true);
      text.append("\nrow " + key)
          .append("\n  expected: " + find(key, expected))
          .append("\n  actual:   " + find(key, actual))
          .append("\n  stored:   ")
          .append(
              scan(stored.readAllVersions()).stream()
                  .flatMap(result -> Arrays.stream(result.rawCells()))
                  .map(Row::describe)
                  .collect(joining(", ")))
          .append("\n  until " + System.currentTimeMillis() + ":\n    ")
          .append(String.join("\n    ", world.ledger().history(key)));
    }
    return text.toString();
  }

  private List<Result> scan(Scan scan) throws IOException {
    try (Table table = world.cluster().connection().getTable(world.table())) {
      return Row.drain(table.getScanner(scan));
    }
  }

  private static Optional<Row> find(String key, List<Row> rows) {
    return rows.stream().filter(row -> row.key().equals(key)).findFirst();
  }

  private static List<Row> without(Set<String> keys, List<Row> rows) {
    return rows.stream().filter(row -> !keys.contains(row.key())).toList();
  }

  private static Set<String> differing(List<Row> some, List<Row> others) {
    Set<Row> common = new HashSet<>(some);
    common.retainAll(new HashSet<>(others));
    return new HashSet<>(
        Stream.concat(some.stream(), others.stream())
            .filter(row -> !common.contains(row))
            .map(Row::key)
            .toList());
  }
}
