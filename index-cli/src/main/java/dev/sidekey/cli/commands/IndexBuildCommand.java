package dev.sidekey.cli.commands;

import dev.sidekey.cli.cluster.Session;
import dev.sidekey.cli.output.Words;
import dev.sidekey.client.Sidekey;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Steers the builds of a table's indexes. */
abstract class IndexBuildCommand extends TableCommand {
  @Command(
      name = "pause",
      description = "Stop a table's index builds where they are. Its regions reopen.",
      footer = "%nExample: sidekey index pause orders")
  static final class Pause extends IndexBuildCommand {
    @Override
    String change(Sidekey sidekey) throws IOException {
      sidekey.pauseBuilds(table);
      return "are paused. To go on: sidekey index resume " + table;
    }
  }

  @Command(
      name = "resume",
      description = "Let a table's paused builds go on. Its regions reopen.",
      footer = "%nExample: sidekey index resume orders")
  static final class Resume extends IndexBuildCommand {
    @Override
    String change(Sidekey sidekey) throws IOException {
      sidekey.resumeBuilds(table);
      return "go on. To follow them: sidekey index list " + table;
    }
  }

  @Command(
      name = "rate",
      description = "Set how fast a table's indexes are built. Its regions reopen.",
      footer = "%nExample: sidekey index rate orders 5000")
  static final class Rate extends IndexBuildCommand {
    @Parameters(
        index = "1",
        paramLabel = "ROWS",
        description = "The most rows that each region builds in a second.")
    long rows;

    @Override
    String change(Sidekey sidekey) throws IOException {
      sidekey.setBuildRate(table, rows);
      return "take at most " + Words.count(rows, "row") + " a second in each region";
    }
  }

  /** Returns what now holds for the builds. */
  abstract String change(Sidekey sidekey) throws IOException;

  @Override
  final void run() throws IOException {
    try (Session session = connect()) {
      terminal().note("The builds of " + table + " " + change(session.sidekey()));
    }
  }
}
