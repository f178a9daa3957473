package dev.sidekey.cli.commands;

import dev.sidekey.embedded.EmbeddedHBase;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Run an HBase with Sidekey on this machine, until interrupted.",
    footer = {"%nExample:", "  sidekey serve --dir data --port 2182 --servers 2"})
final class ServeCommand extends Subcommand {
  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where its data stays. Default: ${DEFAULT-VALUE}")
  Path directory = Path.of(SidekeyCommand.EMBEDDED_DIRECTORY);

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "ZooKeeper's port; 0 takes a free one. Default: ${DEFAULT-VALUE}")
  int port = 2181;

  @Option(
      names = "--servers",
      paramLabel = "N",
      description = "How many RegionServers. Default: ${DEFAULT-VALUE}")
  int servers = 1;

  @Override
  void run() throws IOException, InterruptedException {
    require(root().quorum == null, "serve starts its own HBase; give --port instead of --zk");
    require(port >= 0 && port <= 65_535, "--port must be from 0 to 65535");
    require(servers >= 1, "--servers must be at least 1");
    terminal().note("Starting HBase in " + directory.toAbsolutePath().normalize());
    EmbeddedHBase hbase = EmbeddedHBase.start(directory, port, servers);
    try (Cleanup cleanup = new Cleanup(hbase::close, terminal())) {
      terminal().note("Clients reach it with --zk " + hbase.address());
      terminal().result("ready");
      hbase.awaitStop();
      if (!cleanup.hasBegun()) {
        throw new IOException("HBase has stopped; with --verbose, its log says why");
      }
    }
  }
}
