package dev.sidekey.cli.commands;

import dev.sidekey.cli.output.Terminal;
import java.io.IOException;
import picocli.CommandLine.Option;

/** For the commands that delete something. */
final class Confirmation {
  @Option(names = "--yes", description = "Do not ask first.")
  boolean given;

  /** Ends the command unless the user agrees. */
  void require(Terminal terminal, String question) throws IOException {
    if (!given && !terminal.confirm(question)) {
      throw new IOException("Nothing was changed; answer y, or give --yes");
    }
  }
}
