package dev.sidekey.cli.commands;

import static java.util.stream.Collectors.joining;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Problems;
import dev.sidekey.cli.cluster.IndexBuild;
import dev.sidekey.cli.cluster.Session;
import dev.sidekey.cli.output.Format;
import dev.sidekey.cli.output.Printer;
import dev.sidekey.cli.output.RegionChart;
import dev.sidekey.cli.output.Value;
import dev.sidekey.cli.output.Words;
import dev.sidekey.client.RegionStatus;
import dev.sidekey.schema.ColumnType;
import dev.sidekey.schema.RefusedException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    description = "Show the tables, or one table's regions, and the state of their indexes.",
    footer = {"%nExamples:", "  sidekey status", "  sidekey status orders --format json"})
final class StatusCommand extends Subcommand {
  @Parameters(arity = "0..1", paramLabel = "TABLE", description = "Default: every table.")
  @Nullable TableName table;

  @Mixin FormatOption output = new FormatOption();

  @Override
  void run() throws IOException {
    try (Session session = connect()) {
      if (table == null) {
        printTables(session);
        return;
      }
      noteProblems(session.admin().getDescriptor(table));
      List<RegionStatus> regions = session.sidekey().status(table, true);
      if (output.format == Format.TABLE) {
        drawRegions(regions);
      } else {
        printRegions(regions);
      }
    }
  }

  private void noteProblems(TableDescriptor descriptor) {
    for (String problem : Problems.of(descriptor)) {
      terminal().note(problem);
      failed = true;
    }
  }

  private void drawRegions(List<RegionStatus> regions) throws IOException {
    new RegionChart(regions).print(terminal());
    terminal().result("");
    terminal()
        .result(
            "%s, %s of data, %s of indexes"
                .formatted(
                    Words.count(regions.size(), "region"),
                    size(regions, RegionStatus::dataBytes).text(),
                    size(regions, RegionStatus::indexBytes).text()));
    for (RegionStatus.IndexState state : regions.getFirst().indexes()) {
      terminal().result(state.index() + ": " + IndexBuild.state(regions, state.index()));
    }
  }

  private void printTables(Session session) throws IOException {
    Printer printer =
        output.format.printer(
            terminal(), List.of("table", "state", "layout", "regions", "data", "index", "indexes"));
    for (TableDescriptor descriptor : session.admin().listTableDescriptors()) {
      noteProblems(descriptor);
      printTable(session, descriptor, printer);
    }
    printer.finish();
  }

  private void printTable(Session session, TableDescriptor descriptor, Printer printer)
      throws IOException {
    TableName name = descriptor.getTableName();
    Value label = Value.text(name.getNameAsString());
    if (!session.admin().isTableEnabled(name)) {
      printer.row(label, Value.text("disabled"));
      return;
    }
    if (!descriptor.hasCoprocessor(Catalog.COPROCESSOR)) {
      printer.row(label, Value.text("without Sidekey"));
      return;
    }
    try {
      List<RegionStatus> regions = session.sidekey().status(name);
      printer.row(
          label,
          Value.text("online"),
          Value.text(Catalog.layout(descriptor).name()),
          Value.number(regions.size()),
          size(regions, RegionStatus::dataBytes),
          size(regions, RegionStatus::indexBytes),
          indexStates(regions));
    } catch (RefusedException e) {
      printer.row(label, Value.text("broken: " + e.getMessage()));
      failed = true;
    }
  }

  private void printRegions(List<RegionStatus> regions) throws IOException {
    Printer printer =
        output.format.printer(
            terminal(),
            List.of("region", "keys", "server", "rows", "estimated", "data", "index", "indexes"));
    for (RegionStatus region : regions) {
      Map<String, Value> row = new HashMap<>();
      row.put("region", Value.text(region.encodedName()));
      row.put("keys", Value.text(region.keys()));
      row.put("server", Value.text(region.server()));
      if (region.rows() != RegionStatus.NOT_COUNTED) {
        row.put("rows", Value.number(region.rows()));
        row.put("estimated", Value.of(ColumnType.BOOLEAN, region.rowsEstimated()));
      }
      row.put("data", Value.number(region.dataBytes()));
      row.put("index", Value.number(region.indexBytes()));
      row.put("indexes", indexStates(List.of(region)));
      printer.row(row);
    }
    printer.finish();
  }

  /** Rounded for people, and in bytes for programs. */
  private Value size(List<RegionStatus> regions, ToLongFunction<RegionStatus> part) {
    long bytes = regions.stream().mapToLong(part).sum();
    return output.format == Format.TABLE
        ? new Value(Words.size(bytes), Value.Kind.NUMBER)
        : Value.number(bytes);
  }

  private static Value indexStates(List<RegionStatus> regions) {
    return Value.text(
        regions.getFirst().indexes().stream()
            .map(state -> state.index() + " " + IndexBuild.state(regions, state.index()))
            .collect(joining("; ")));
  }
}
