package dev.sidekey.it.security;

import static dev.sidekey.it.security.Staff.CITY;
import static dev.sidekey.it.security.Staff.GRADE;
import static dev.sidekey.it.security.Staff.NAME;
import static dev.sidekey.it.security.Staff.SALARY;
import static java.util.Comparator.comparing;
import static java.util.Comparator.nullsLast;
import static java.util.Comparator.reverseOrder;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Explanation;
import dev.sidekey.client.Page;
import dev.sidekey.client.Query;
import dev.sidekey.it.Rows;
import dev.sidekey.it.Step;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.schema.RowValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.security.visibility.Authorizations;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * All that one caller can ask of a {@link Staff} table, judged by that caller's own plain scans.
 */
record View(Caller caller, Staff staff, List<String> labels) {
  private static final String DENIED = "denied";
  private static final List<Condition> CONDITIONS =
      List.of(
          CITY.eq("city 3"),
          CITY.ge("city 2"),
          CITY.eq("nowhere"),
          NAME.eq("name 3"),
          SALARY.ge(1050L),
          GRADE.eq(1L),
          CITY.eq("city 3").and(SALARY.lt(1050L)),
          CITY.eq("city 3").and(SALARY.isNull()),
          NAME.eq("name 3").and(SALARY.ge(1020L)),
          CITY.eq("city 1").or(SALARY.ge(1090L)),
          Column.key(ColumnType.BYTES).startsWith(Staff.key(6)),
          Column.key(ColumnType.BYTES).startsWith(Staff.key(6)).and(SALARY.ge(0L)));

  private static final List<Output> OUTPUTS =
      List.of(
          new Output("rows", query -> Rows.cells(Rows.all(query.scan())), Rows::cells),
          new Output("keys", query -> Rows.keys(Rows.all(query.keysOnly().scan())), Rows::keys),
          new Output("count", Query::count, rows -> (long) rows.size()),
          new Output(
              "covered values",
              query -> covered(Rows.all(query.select(NAME, SALARY).scan())),
              View::covered,
              NAME,
              SALARY),
          new Output(
              "sum",
              query -> query.sum(SALARY).longValueExact(),
              rows -> values(rows, SALARY).mapToLong(Long::longValue).sum(),
              SALARY),
          new Output(
              "max",
              query -> query.max(SALARY),
              rows -> values(rows, SALARY).max(Long::compare),
              SALARY),
          new Output(
              "groups",
              query -> query.countBy(NAME),
              rows -> values(rows, NAME).collect(groupingBy(name -> name, counting())),
              NAME),
          new Output(
              "pages by salary",
              query -> Rows.keys(pages(query.orderBy(SALARY.desc()).keysOnly())),
              rows ->
                  Rows.keys(
                      rows.stream()
                          .sorted(comparing(SALARY::valueIn, nullsLast(reverseOrder())))
                          .toList()),
              SALARY));

  /** What has no counterpart in a scan. */
  private static final Map<String, Asking> EXTRAS =
      Map.of(
          "token", query -> query.keysOnly().page(2).token(),
          "ordered token", query -> query.orderBy(SALARY).page(2).token(),
          "plan", query -> query.keysOnly().explain().plans(),
          "cost", query -> work(query.keysOnly().analyze()),
          "cost of counting", query -> work(query.analyzeCount()),
          "refusal", query -> query.useIndex("by_grade").count());

  private interface Asking {
    Object of(Query query) throws IOException;
  }

  private record Output(
      String name,
      Asking asked,
      Function<List<Result>, Object> fromMatches,
      Column<?>... columns) {}

  View(Caller caller, Staff staff, String... labels) {
    this(caller, staff, List.of(labels));
  }

  Query query() {
    return caller.sidekey().query(staff.name()).authorizations(labels.toArray(String[]::new));
  }

  List<Result> scan(Scan scan) throws IOException {
    if (!labels.isEmpty()) {
      scan.setAuthorizations(new Authorizations(labels));
    }
    return Rows.scan(caller.connection().getTable(staff.name()), scan);
  }

  /** Checks every answer against a scan, and returns them all. */
  Map<String, Object> assertSameAsScan() throws Exception {
    Map<String, Object> answers = new LinkedHashMap<>();
    List<Result> visible = scan(new Scan());
    Query all = query();
    for (Condition condition : CONDITIONS) {
      List<Result> matches = visible.stream().filter(row -> condition.test(valuesOf(row))).toList();
      for (Output output : OUTPUTS) {
        String question = output.name + " where " + condition;
        Object answer = outcome(() -> output.asked.of(all.where(condition)));
        if (!DENIED.equals(answer)
            || mayScan(Stream.concat(condition.columns(), Stream.of(output.columns)))) {
          assertThat(answer).as(question).isEqualTo(output.fromMatches.apply(matches));
        }
        answers.put(question, answer);
      }
      for (var extra : EXTRAS.entrySet()) {
        answers.put(
            extra.getKey() + " where " + condition,
            outcome(() -> extra.getValue().of(all.where(condition))));
      }
    }
    assertFilterScanIsUnchanged(CITY, Bytes.toBytes("city 3"));
    assertFilterScanIsUnchanged(SALARY, Bytes.toBytes(1011L));
    assertFilterScanIsUnchanged(GRADE, Bytes.toBytes(1L));
    return answers;
  }

  /** After {@code change} to what is hidden, no answer, token, plan, cost or message differs. */
  void assertBlindTo(Step change) throws Exception {
    List<List<String>> scanned = Rows.cells(scan(new Scan()));
    Map<String, Object> before = assertSameAsScan();
    change.run();
    assertThat(Rows.cells(scan(new Scan()))).as("a plain scan").isNotEmpty().isEqualTo(scanned);
    assertSameAsScan()
        .forEach(
            (question, answer) -> assertThat(answer).as(question).isEqualTo(before.get(question)));
  }

  private void assertFilterScanIsUnchanged(Column<?> column, byte[] value) throws Exception {
    var filter =
        new SingleColumnValueFilter(
            column.familyBytes(), column.qualifierBytes(), CompareOperator.EQUAL, value);
    filter.setFilterIfMissing(true);
    Scan unaided =
        new Scan()
            .setFilter(filter)
            .setAttribute("sidekey.scan.accelerate", Bytes.toBytes("false"));
    assertThat(Rows.cells(scan(new Scan().setFilter(filter))))
        .as("a scan with %s", filter)
        .isEqualTo(Rows.cells(scan(unaided)));
  }

  private static Object outcome(Callable<Object> question) throws Exception {
    try {
      return question.call();
    } catch (AccessDeniedException _) {
      return DENIED;
    } catch (RefusedException refusal) {
      return refusal.getMessage();
    }
  }

  private static RowValues valuesOf(Result row) {
    RowValues cells = RowValues.ofCells(row.listCells());
    return column -> column.isKey() ? column.sortableValues(row.getRow()) : cells.of(column);
  }

  private boolean mayScan(Stream<Column<?>> columns) throws Exception {
    var scan = new Scan();
    columns
        .filter(column -> !column.isKey())
        .forEach(column -> scan.addColumn(column.familyBytes(), column.qualifierBytes()));
    return !DENIED.equals(outcome(() -> scan(scan)));
  }

  private static List<Result> pages(Query query) throws IOException {
    Page page = query.page(10);
    List<Result> rows = new ArrayList<>(page.rows());
    while (page.hasMore()) {
      page = query.after(page.token()).page(10);
      rows.addAll(page.rows());
    }
    return rows;
  }

  private static List<List<Object>> covered(List<Result> rows) {
    return rows.stream()
        .map(row -> Arrays.<Object>asList(NAME.valueIn(row), SALARY.valueIn(row)))
        .toList();
  }

  private static <T> Stream<T> values(List<Result> rows, Column<T> column) {
    return rows.stream().map(column::valueIn).filter(Objects::nonNull);
  }

  /** Without the number of calls, which depends on time. */
  private static List<Long> work(Explanation explanation) {
    Explanation.Cost cost = explanation.cost();
    return List.of(cost.entriesRead(), cost.rowsFetched(), cost.rowsScanned());
  }
}
