package dev.sidekey.cli.commands;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.cli.cluster.Session;
import dev.sidekey.client.Detachment;
import dev.sidekey.client.admin.Attachment;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.client.TableDescriptor;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "detach",
    description = "Take Sidekey off a table. Its indexes are deleted, and its rows stay.",
    footer = "%nExample: sidekey detach orders --yes")
final class DetachCommand extends TableCommand {
  @Mixin Confirmation confirmation = new Confirmation();

  @Override
  void run() throws IOException {
    try (Session session = connect()) {
      TableDescriptor descriptor = session.admin().getDescriptor(table);
      warnOfKeys(descriptor);
      List<String> indexes = Catalog.indexNames(descriptor);
      String question =
          "Take Sidekey off table %s%s? Its regions reopen."
              .formatted(
                  table, indexes.isEmpty() ? "" : ", and delete " + String.join(", ", indexes));
      confirmation.require(terminal(), question);
      Detachment left = session.sidekey().detach(table);
      terminal().note("Table " + table + " is an ordinary table now");
      report(left);
    }
  }

  private void warnOfKeys(TableDescriptor descriptor) {
    KeyLayout layout = Attachment.lastingLayout(descriptor);
    if (layout.kind() != KeyLayout.Kind.PLAIN) {
      terminal()
          .note(
              "Warning: the row keys stay as the layout %s stores them, and sidekey.table(name) still applies it. The servers will no longer refuse other keys."
                  .formatted(layout.name()));
    }
  }

  private void report(Detachment left) throws IOException {
    for (String snapshot : left.snapshotsNeedingJar()) {
      terminal().result("Snapshot " + snapshot + " still needs the jar");
    }
    for (String snapshot : left.snapshotsInDoubt()) {
      terminal().result("Snapshot " + snapshot + " may need the jar");
    }
    if (!left.snapshotsInDoubt().isEmpty()) {
      terminal()
          .note(
              "To be sure, run this again with HBASE_CONF_DIR, as a user who may read HBase's files");
    }
    if (!left.snapshotsNeedingJar().isEmpty()) {
      terminal()
          .note("Delete them before you remove the jar: restoring one without it aborts servers");
    }
  }
}
