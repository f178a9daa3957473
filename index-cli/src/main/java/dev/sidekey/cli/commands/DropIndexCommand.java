package dev.sidekey.cli.commands;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.cli.cluster.Session;
import java.io.IOException;
import org.apache.hadoop.hbase.client.TableDescriptor;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "drop",
    description = "Remove an index. The table's rows stay.",
    footer = "%nExample: sidekey index drop orders by_city --yes")
@SuppressWarnings("NullAway.Init")
final class DropIndexCommand extends TableCommand {
  @Parameters(index = "1", paramLabel = "NAME", description = "The index's name.")
  String name;

  @Mixin Confirmation confirmation = new Confirmation();

  @Override
  void run() throws IOException {
    try (Session session = connect()) {
      TableDescriptor descriptor = session.admin().getDescriptor(table);
      if (!Catalog.hasIndex(descriptor, name)) {
        throw Catalog.noSuchIndex(descriptor, name);
      }
      confirmation.require(terminal(), "Drop index %s of table %s?".formatted(name, table));
      session.sidekey().dropIndex(table, name);
      terminal().note("Dropped index " + name);
    }
  }
}
