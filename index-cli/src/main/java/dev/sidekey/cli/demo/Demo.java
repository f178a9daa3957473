package dev.sidekey.cli.demo;

import static org.apache.hadoop.hbase.CompareOperator.EQUAL;
import static org.apache.hadoop.hbase.CompareOperator.GREATER_OR_EQUAL;

import dev.sidekey.cli.cluster.KnownColumns;
import dev.sidekey.cli.cluster.Session;
import dev.sidekey.cli.output.Format;
import dev.sidekey.cli.output.Printer;
import dev.sidekey.cli.output.RowView;
import dev.sidekey.cli.output.Terminal;
import dev.sidekey.cli.output.Value;
import dev.sidekey.cli.output.Words;
import dev.sidekey.client.Query;
import dev.sidekey.client.Sidekey;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.util.Bytes;

/** Loads orders, and asks the same questions through the indexes and by scanning. */
public record Demo(Session session, Terminal terminal) {
  private static final TableName TABLE = TableName.valueOf("orders");
  private static final KeyLayout LAYOUT = KeyLayout.hash();
  private static final int BATCH_ROWS = 5000;

  private static final Duration TRIAL = Duration.ofSeconds(1);

  private static final int FEWEST_RUNS = 3;

  private record Question(String condition, Filter filter) {}

  private record Timed(List<Result> rows, double medianMillis) {}

  public void run(int rows) throws IOException {
    Orders orders = new Orders(rows);
    load(orders);
    Orders.Order sample = orders.get(rows / 2);
    showLargestOrders(sample.customer());
    compare(
        List.of(
            new Question("ref = '" + sample.ref() + "'", filter(Orders.REF, EQUAL, sample.ref())),
            new Question(
                "customer = '" + sample.customer() + "'",
                filter(Orders.CUSTOMER, EQUAL, sample.customer())),
            new Question(
                "city = 'Lyon' and amount >= 9900",
                new FilterList(
                    filter(Orders.CITY, EQUAL, "Lyon"),
                    filter(Orders.AMOUNT, GREATER_OR_EQUAL, 9900L)))));
  }

  private void load(Orders orders) throws IOException {
    session
        .sidekey()
        .createTable(
            TableDescriptorBuilder.newBuilder(TABLE)
                .setColumnFamily(Sidekey.dataFamily("d"))
                .build(),
            LAYOUT,
            Orders.COLUMNS,
            Orders.INDEXES);
    String total = Words.count(orders.count(), "order");
    terminal.note("Loading " + total);
    long start = System.nanoTime();
    try (Table table = session.sidekey().table(TABLE)) {
      for (int from = 0; from < orders.count(); from += BATCH_ROWS) {
        terminal.progress((double) from / orders.count(), "Writing");
        table.put(
            IntStream.range(from, Math.min(orders.count(), from + BATCH_ROWS))
                .mapToObj(number -> orders.get(number).toPut())
                .toList());
      }
    }
    // HBase 2.6.4's flush of a whole table can hang if it meets one that is running.
    for (RegionInfo region : session.admin().getRegions(TABLE)) {
      session.admin().flushRegion(region.getRegionName());
    }
    terminal.progress("");
    terminal.result(
        "Loaded %s in %s, with these indexes:".formatted(total, Words.secondsSince(start)));
    for (var index : Orders.INDEXES) {
      terminal.result("  " + index);
    }
  }

  private void showLargestOrders(String customer) throws IOException {
    String condition = "customer = '" + customer + "'";
    terminal.result("");
    terminal.result(
        "sidekey query orders \"" + condition + "\" --order-by amount --desc --limit 3");
    RowView view = RowView.ofAllCells(Orders.COLUMNS, null);
    Printer printer = Format.TABLE.printer(terminal, view.headings());
    for (Result row : query(condition).orderBy(Orders.AMOUNT.desc()).page(3).rows()) {
      printer.row(view.values(row));
    }
    printer.finish();
  }

  private void compare(List<Question> questions) throws IOException {
    terminal.result("");
    Printer printer =
        Format.TABLE.printer(
            terminal, List.of("condition", "rows", "by index", "by filter scan", "faster"));
    try (Table table = session.connection().getTable(TABLE)) {
      // A server that has only just started would be timed while it still compiles its code.
      terminal.progress("Warming up");
      for (Question question : questions) {
        time(query(question.condition)::scan);
        time(() -> table.getScanner(filterScan(question.filter)));
      }
      for (Question question : questions) {
        terminal.progress("Timing " + question.condition);
        Timed indexed = time(query(question.condition)::scan);
        Timed scanned = time(() -> table.getScanner(filterScan(question.filter)));
        if (!contents(indexed, key -> key).equals(contents(scanned, LAYOUT::applicationKey))) {
          throw new IOException("The index and the scan disagree on " + question.condition);
        }
        printer.row(
            Value.text(question.condition),
            Value.number(indexed.rows.size()),
            figure("%,.2f ms", indexed.medianMillis),
            figure("%,.0f ms", scanned.medianMillis),
            figure("%,.0fx", scanned.medianMillis / indexed.medianMillis));
      }
    }
    terminal.progress("");
    printer.finish();
    terminal.result("");
    terminal.result("Both ways returned the same rows. Times are medians of repeated runs.");
  }

  private Query query(String condition) {
    return session
        .sidekey()
        .query(TABLE)
        .where(new KnownColumns(Orders.COLUMNS).condition(condition));
  }

  /** Without the attribute, the servers would answer this from an index too. */
  private static Scan filterScan(Filter filter) {
    return new Scan()
        .setFilter(filter)
        .setAttribute("sidekey.scan.accelerate", Bytes.toBytes("false"));
  }

  private static <T> Filter filter(Column<T> column, CompareOperator operator, T value) {
    SingleColumnValueFilter filter =
        new SingleColumnValueFilter(
            Bytes.toBytes(column.family()),
            Bytes.toBytes(column.qualifier()),
            operator,
            column.type().toBytes(value));
    filter.setFilterIfMissing(true);
    return filter;
  }

  private static Timed time(IOSupplier<ResultScanner> way) throws IOException {
    List<Result> rows = new ArrayList<>();
    List<Long> nanos = new ArrayList<>();
    long end = System.nanoTime() + TRIAL.toNanos();
    while (nanos.size() < FEWEST_RUNS || System.nanoTime() - end < 0) {
      rows.clear();
      long start = System.nanoTime();
      try (ResultScanner scanner = way.get()) {
        scanner.forEach(rows::add);
      }
      nanos.add(System.nanoTime() - start);
    }
    nanos.sort(null);
    return new Timed(rows, nanos.get(nanos.size() / 2) / 1e6);
  }

  /** Every cell of an answer, in a form that can be compared. */
  private static List<List<Bytes>> contents(Timed answer, UnaryOperator<byte[]> applicationKey) {
    return answer.rows.stream()
        .flatMap(row -> row.listCells().stream())
        .map(cell ->
            List.of(
                new Bytes(applicationKey.apply(CellUtil.cloneRow(cell))),
                new Bytes(CellUtil.cloneQualifier(cell)),
                new Bytes(CellUtil.cloneValue(cell))))
        .toList();
  }

  private static Value figure(String pattern, double number) {
    return new Value(String.format(Locale.ROOT, pattern, number), Value.Kind.NUMBER);
  }
}
