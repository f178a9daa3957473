package dev.sidekey.cli.commands;

import dev.sidekey.cli.cluster.Session;
import dev.sidekey.cli.load.Destination;
import dev.sidekey.cli.output.Words;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "create",
    description = "Create a pre-split table.",
    footer = {
      "%nExamples:",
      "  sidekey create users",
      "  sidekey create events --layout hash-prefix:8 --regions 32"
    })
final class CreateCommand extends TableCommand {
  @Mixin LayoutOptions keys = new LayoutOptions();

  @Option(
      names = "--family",
      paramLabel = "NAME",
      description = "A column family; may be repeated. Default: d")
  String[] families = {Destination.USUAL_FAMILY};

  @Override
  void run() throws IOException {
    KeyLayout layout = keys.forNewTable();
    try (Session session = connect()) {
      session.sidekey().createTable(table, layout, families);
      terminal()
          .note(
              "Created table %s with %s keys in %s"
                  .formatted(table, layout.name(), Words.count(layout.regionCount(), "region")));
    }
  }
}
