package dev.sidekey.cli.commands;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.cli.cluster.KeyColumn;
import dev.sidekey.cli.cluster.KeyShortcut;
import dev.sidekey.cli.cluster.KnownColumns;
import dev.sidekey.cli.cluster.Session;
import dev.sidekey.cli.output.Format;
import dev.sidekey.cli.output.Printer;
import dev.sidekey.cli.output.RowView;
import dev.sidekey.cli.output.Words;
import dev.sidekey.client.Explanation;
import dev.sidekey.client.Page;
import dev.sidekey.client.Query;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.Order;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "query",
    description = "Print the rows that meet a condition.",
    footer = {
      "%nExamples:",
      "  sidekey query orders \"city = 'Lyon'\" --order-by amount --desc --limit 20",
      "  sidekey query orders \"city in ('Lyon', 'Oslo')\" --count-by city",
      "  sidekey query orders \"city like 'L%%'\" --select amount --format csv"
    },
    abbreviateSynopsis = true,
    sortOptions = false)
final class QueryCommand extends TableCommand {
  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "CONDITION",
      description = "A SQL WHERE clause. Default: every row.")
  String condition = "";

  @Option(
      names = "--order-by",
      paramLabel = "COLUMNS",
      description = "Sort by these; add :desc to reverse one.")
  List<String> orderBy = new ArrayList<>();

  @Option(names = "--desc", description = "Sort by all of them downwards.")
  boolean descending;

  @Option(names = "--limit", paramLabel = "N", description = "At most this many rows.")
  @Nullable Long limit;

  @Option(
      names = "--select",
      paramLabel = "COLUMNS",
      description = "Only these, after the row key.")
  List<String> select = new ArrayList<>();

  @Option(names = "--keys-only", description = "Only the row keys.")
  boolean keysOnly;

  @ArgGroup @Nullable Summary summary;

  @Option(
      names = "--page-size",
      paramLabel = "N",
      description = "Print one page, and the token of the next on standard error.")
  @Nullable Integer pageSize;

  @Option(names = "--after", paramLabel = "TOKEN", description = "Continue after an earlier page.")
  @Nullable String token;

  @Option(
      names = "--explain",
      description = "Run it, and print its plan and costs instead of its rows.")
  boolean explain;

  @Option(names = "--use-index", paramLabel = "NAME", description = "Use only this index.")
  @Nullable String index;

  @Option(names = "--allow-scan", description = "Read every row if no index serves the condition.")
  boolean allowScan;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "Fail after this long, such as 500ms or 30s.")
  @Nullable Duration timeout;

  @Mixin FormatOption output = new FormatOption();

  @Override
  void run() throws IOException {
    checkOptions();
    try (Session session = connect()) {
      KnownColumns known = new KnownColumns(session.sidekey().columns(table));
      List<Column<?>> selected =
          select.stream()
              .flatMap(known::split)
              .<Column<?>>map(known::column)
              .filter(column -> !column.isKey())
              .toList();
      boolean allCells = select.isEmpty() && !keysOnly;
      TableDescriptor descriptor = session.admin().getDescriptor(table);
      Column<?> key = KeyColumn.of(descriptor, known.cells());
      Condition asked = known.condition(condition);
      // Only a condition on the key column is worth asking for the indexes.
      if (key != null && index == null && asked.columns().anyMatch(key::equals)) {
        asked =
            KeyShortcut.apply(
                asked, key, Catalog.layout(descriptor), session.sidekey().indexes(table));
      }
      Query query = narrowed(session.sidekey().query(table).where(asked), known);
      query = allCells ? query : query.select(selected.toArray(Column<?>[]::new));
      if (explain) {
        Explanation explanation = summary == null ? query.analyze() : query.analyzeCount();
        for (String line : explanation.toString().lines().toList()) {
          terminal().result(line);
        }
      } else if (summary != null) {
        summary.print(query, known, output.format, terminal());
      } else {
        printRows(
            query, allCells ? RowView.ofAllCells(known.cells(), key) : RowView.of(selected, key));
      }
    }
  }

  private void checkOptions() {
    require(!descending || !orderBy.isEmpty(), "--desc needs --order-by");
    require(!keysOnly || select.isEmpty(), "Give --select or --keys-only, not both");
    require(limit == null || limit >= 0, "--limit cannot be negative");
    require(pageSize == null || pageSize > 0, "--page-size must be at least 1");
    require(
        !explain || pageSize == null,
        "--explain runs the whole query; use --limit, not --page-size");
    require(
        !explain || output.format == Format.TABLE, "--explain prints text, and takes no --format");
    if (summary != null) {
      require(
          !keysOnly && select.isEmpty() && pageSize == null && token == null,
          "--count, --min, --max, --sum and --count-by print no rows to select or page");
      require(
          summary.count || (!explain && limit == null && orderBy.isEmpty()),
          "--min, --max, --sum and --count-by take no --explain, --limit or --order-by");
    }
  }

  private Query narrowed(Query matching, KnownColumns known) {
    Order[] order =
        orderBy.stream()
            .flatMap(known::split)
            .map(known::order)
            .map(key -> descending ? key.column().desc() : key)
            .toArray(Order[]::new);
    Query query = matching.orderBy(order);
    query = limit == null ? query : query.limit(limit);
    query = token == null ? query : query.after(token);
    query = index == null ? query : query.useIndex(index);
    query = timeout == null ? query : query.timeout(timeout);
    return allowScan ? query.allowScan() : query;
  }

  private void printRows(Query query, RowView view) throws IOException {
    Printer printer = output.format.printer(terminal(), view.headings());
    if (pageSize != null) {
      Page page = query.page(pageSize);
      for (Result row : page.rows()) {
        printer.row(view.values(row));
      }
      printer.finish();
      terminal()
          .note(page.hasMore() ? "Next page: --after " + page.token() : "This is the last page");
      return;
    }
    long count = 0;
    try (ResultScanner rows = query.scan()) {
      for (Result row; (row = rows.next()) != null; count++) {
        printer.row(view.values(row));
      }
    }
    printer.finish();
    terminal().note(Words.count(count, "row"));
  }
}
