package dev.sidekey.cli.commands;

import static java.util.stream.Collectors.joining;

import dev.sidekey.cli.cluster.IndexBuild;
import dev.sidekey.cli.cluster.Session;
import dev.sidekey.cli.output.Printer;
import dev.sidekey.cli.output.Value;
import dev.sidekey.client.RegionStatus;
import dev.sidekey.schema.Index;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "list",
    description = "Show a table's indexes, and whether they are built.",
    footer = "%nExample: sidekey index list orders --format json")
final class ListIndexesCommand extends IndexesCommand {
  @Mixin FormatOption output = new FormatOption();

  @Override
  void run() throws IOException {
    try (Session session = connect()) {
      List<Index> indexes = indexes(session);
      List<RegionStatus> regions = indexes.isEmpty() ? List.of() : session.sidekey().status(table);
      Printer printer =
          output.format.printer(
              terminal(), List.of("index", "columns", "include", "where", "state"));
      for (Index index : indexes) {
        printer.row(
            Value.text(index.name()),
            listed(index.keys()),
            listed(index.included()),
            Value.text(index.condition().conjuncts().isEmpty() ? "" : index.condition().toString()),
            Value.text(IndexBuild.state(regions, index.name())));
      }
      printer.finish();
    }
  }

  private static Value listed(List<?> columns) {
    return Value.text(columns.stream().map(Object::toString).collect(joining(", ")));
  }
}
