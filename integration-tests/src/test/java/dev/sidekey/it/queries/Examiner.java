package dev.sidekey.it.queries;

import static dev.sidekey.it.queries.Fields.AGE;
import static dev.sidekey.it.queries.Fields.EXACT;
import static dev.sidekey.it.queries.Fields.LARGE;
import static dev.sidekey.it.queries.Fields.MEDIUM;
import static dev.sidekey.it.queries.Fields.REAL;
import static dev.sidekey.it.queries.Fields.SMALL;
import static dev.sidekey.it.queries.Fields.TYPED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.AsyncSidekey;
import dev.sidekey.client.Page;
import dev.sidekey.client.Query;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.Dice;
import dev.sidekey.schema.Index;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;

/** Puts random questions to one hashed table, and compares the answers with the oracle's. */
final class Examiner {
  private static final int MOST_PAGES = 6;

  private final Cluster cluster;
  private final TableName table;
  private final List<Index> indexes;
  private final Dice dice;
  private final Mismatches mismatches = new Mismatches();

  Examiner(Cluster cluster, TableName table, List<Index> indexes, Dice dice) {
    this.cluster = cluster;
    this.table = table;
    this.indexes = indexes;
    this.dice = dice;
  }

  void ask(String stage, int questions) throws Exception {
    List<Result> stored = Tables.scan(cluster.connection().getTable(table), new Scan());
    int answered = 0;
    try (var connection = ConnectionFactory.createAsyncConnection(cluster.configuration()).get()) {
      var async = AsyncSidekey.on(connection);
      for (int i = 0; i < questions; i++) {
        Question question = Question.random(dice, indexes);
        String title = stage + ": " + question;
        answered += askForRows(title, question, stored, async) ? 1 : 0;
        askForAggregate(
            title, question, stored.stream().filter(question.clause()::holdsFor).toList());
      }
    }
    assertThat(answered).as("questions that have rows").isGreaterThan(questions / 4);
  }

  void assertAllRight() throws IOException {
    mismatches.assertNone();
    for (Index index : indexes) {
      assertThat(cluster.sidekey().verify(table, index.name()))
          .matches(found -> found.isConsistent());
    }
  }

  private boolean askForRows(
      String title, Question question, List<Result> stored, AsyncSidekey async) {
    List<String> expected = question.expectedRows(stored);
    int size = expected.size() / MOST_PAGES + 1 + dice.below(5);
    Query blocking = question.rowsOf(cluster.sidekey().query(table));
    var future = question.rowsOf(async.query(table));
    switch (dice.below(4)) {
      case 0 -> mismatches.compare(title, expected, () -> Mismatches.texts(blocking.scan()));
      case 1 ->
          mismatches.compare(
              title + " async",
              expected,
              () -> {
                List<Result> rows = new ArrayList<>();
                future.scan(batch -> CompletableFuture.completedFuture(rows.addAll(batch))).get();
                return Mismatches.texts(rows);
              });
      case 2 ->
          mismatches.compare(
              title + " in pages of " + size,
              expected,
              () -> paged(blocking.page(size), size, token -> blocking.after(token).page(size)));
      default ->
          mismatches.compare(
              title + " async in pages of " + size,
              expected,
              () ->
                  paged(
                      future.page(size).get(),
                      size,
                      token -> future.after(token).page(size).get()));
    }
    return !expected.isEmpty();
  }

  private interface Pager {
    Page after(String token) throws Exception;
  }

  private static List<String> paged(Page first, int size, Pager pager) throws Exception {
    List<Result> rows = new ArrayList<>(first.rows());
    Page page = first;
    for (int pages = 1; page.hasMore() && pages <= 2 * MOST_PAGES; pages++) {
      int before = page.rows().size();
      page = pager.after(page.token());
      if (before != size || page.rows().isEmpty()) {
        throw new IllegalStateException(page.rows().size() + " rows followed a page of " + before);
      }
      rows.addAll(page.rows());
    }
    return Mismatches.texts(rows);
  }

  private void askForAggregate(String title, Question question, List<Result> matches) {
    Query query = question.filter(cluster.sidekey().query(table));
    Field<?> field =
        question.index() == null || dice.oneIn(4)
            ? dice.pick(Fields.ALL)
            : Fields.of(dice.pick(question.index().columns()));
    Field<?> singleValued = field.column.isElements() ? REAL : field;
    switch (dice.below(4)) {
      case 0 -> countBy(title, query, field, matches);
      case 1 ->
          sum(title, query, dice.pick(List.of(SMALL, MEDIUM, LARGE, EXACT, TYPED, AGE)), matches);
      case 2 -> extreme(title, query, singleValued, matches);
      default ->
          mismatches.compare(
              "count of " + title,
              List.of(Math.min(matches.size(), question.limit())),
              () -> List.of(query.limit(question.limit()).count()));
    }
  }

  private <T> void countBy(String title, Query query, Field<T> field, List<Result> matches) {
    Map<T, Long> expected = new TreeMap<>(field.order);
    for (Result row : matches) {
      var distinct = new TreeSet<>(field.order);
      distinct.addAll(Objects.requireNonNullElse(field.valuesIn(row), List.of()));
      distinct.forEach(value -> expected.merge(value, 1L, Long::sum));
    }
    mismatches.compare(
        "count by " + field.column + " of " + title,
        groups(field, expected),
        () -> groups(field, query.countBy(field.column)));
  }

  private <T extends Number> void sum(
      String title, Query query, Field<T> field, List<Result> matches) {
    BigDecimal expected =
        values(field, matches)
            .map(value -> new BigDecimal(value.toString()))
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    mismatches.compare(
        "sum of " + field.column + " of " + title,
        List.of(expected.stripTrailingZeros()),
        () -> List.of(query.sum(field.column).stripTrailingZeros()));
  }

  private <T> void extreme(String title, Query query, Field<T> field, List<Result> matches) {
    boolean least = dice.oneIn(2);
    Optional<T> expected = values(field, matches).min(least ? field.order : field.order.reversed());
    mismatches.compare(
        (least ? "min of " : "max of ") + field.column + " of " + title,
        List.of(expected.map(value -> name(field, value))),
        () ->
            List.of(
                (least ? query.min(field.column) : query.max(field.column))
                    .map(value -> name(field, value))));
  }

  private static <T> Stream<T> values(Field<T> field, List<Result> rows) {
    return rows.stream()
        .map(field::valuesIn)
        .filter(Objects::nonNull)
        .flatMap(List::stream)
        .filter(Field::isComparable);
  }

  private static <T> List<String> groups(Field<T> field, Map<T, Long> counts) {
    return counts.entrySet().stream()
        .map(group -> name(field, group.getKey()) + " × " + group.getValue())
        .toList();
  }

  /** One name for all values that tie, such as 1.0 and 1. */
  private static <T> String name(Field<T> field, T value) {
    return field.literal.apply(
        field.operands.stream()
            .filter(known -> field.order.compare(known, value) == 0)
            .findFirst()
            .orElse(value));
  }
}
