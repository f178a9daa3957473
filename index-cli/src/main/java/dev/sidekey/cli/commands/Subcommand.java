package dev.sidekey.cli.commands;

import dev.sidekey.cli.cluster.Session;
import dev.sidekey.cli.output.Terminal;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What the commands share. Picocli sets their annotated fields before it calls them. */
@SuppressWarnings("NullAway.Init")
abstract class Subcommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  /** Set by a command that ran to its end, but found a fault. */
  boolean failed;

  abstract void run() throws IOException, InterruptedException;

  @Override
  public final Integer call() throws IOException, InterruptedException {
    run();
    terminal().out().flush();
    return failed ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  final SidekeyCommand root() {
    return (SidekeyCommand) spec.root().userObject();
  }

  final Terminal terminal() {
    return root().terminal;
  }

  final Session connect() throws IOException {
    return root().connect();
  }

  /** Ends the command as a wrong call unless {@code holds}. */
  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
