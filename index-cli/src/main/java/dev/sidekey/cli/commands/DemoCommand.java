package dev.sidekey.cli.commands;

import dev.sidekey.cli.cluster.Session;
import dev.sidekey.cli.demo.Demo;
import dev.sidekey.embedded.EmbeddedHBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description =
        "Start a temporary HBase, load orders, and time queries with and without indexes.",
    footer = {"%nExample:", "  sidekey demo --rows 1000000"})
final class DemoCommand extends Subcommand {
  private static final int SERVERS = 2;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "How many orders. Default: ${DEFAULT-VALUE}")
  int rows = 300_000;

  @Override
  void run() throws IOException {
    require(rows >= 1, "--rows must be at least 1");
    Path directory = Files.createTempDirectory("sidekey-demo");
    terminal()
        .note(
            "Starting an embedded HBase in a temporary directory"
                + (root().quorum == null ? "" : "; the demo ignores --zk"));
    EmbeddedHBase hbase;
    try {
      hbase = EmbeddedHBase.start(directory, 0, SERVERS);
    } catch (IOException | RuntimeException e) {
      FileUtils.deleteQuietly(directory.toFile());
      throw e;
    }
    Cleanup cleanup =
        new Cleanup(
            () -> IOUtils.close(hbase::close, () -> FileUtils.deleteDirectory(directory.toFile())),
            terminal());
    try (Session session = Session.open(hbase.configuration(), "the demo's HBase", cleanup)) {
      new Demo(session, terminal()).run(rows);
    }
  }
}
