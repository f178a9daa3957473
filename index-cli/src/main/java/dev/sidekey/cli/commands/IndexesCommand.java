package dev.sidekey.cli.commands;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Problems;
import dev.sidekey.cli.cluster.Session;
import dev.sidekey.schema.Index;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** A command on one of a table's indexes, or on all of them. */
abstract class IndexesCommand extends TableCommand {
  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "NAME",
      description = "Default: every index.")
  @Nullable String name;

  /**
   * Those that can be read. Any mistake in the table's attributes is told, and fails the command.
   */
  final List<Index> indexes(Session session) throws IOException {
    TableDescriptor descriptor = session.admin().getDescriptor(table);
    if (name != null && !Catalog.hasIndex(descriptor, name)) {
      throw Catalog.noSuchIndex(descriptor, name);
    }
    if (Catalog.indexNames(descriptor).isEmpty()) {
      terminal().note("Table " + table + " has no indexes");
    }
    String broken = Problems.ofAttachment(descriptor);
    if (broken != null) {
      throw new IOException(broken);
    }
    for (String problem : Problems.of(descriptor)) {
      terminal().note(problem);
      failed = true;
    }
    return session.sidekey().indexes(table).stream()
        .filter(index -> name == null || index.name().equals(name))
        .toList();
  }
}
