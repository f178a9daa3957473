package dev.sidekey.cli.commands;

import dev.sidekey.cli.cluster.Session;
import dev.sidekey.cli.shell.Prompt;
import dev.sidekey.cli.shell.Script;
import dev.sidekey.cli.shell.Shell;
import dev.sidekey.cli.shell.Suggestions;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;

@Command(
    name = "shell",
    description =
        "Run commands over one connection, with history and with completion of tables and columns.",
    footer = {"%nExamples:", "  sidekey shell --zk zk1:2181", "  sidekey shell < commands.txt"})
final class ShellCommand extends Subcommand {
  @Override
  void run() throws IOException {
    try (Session session = connect()) {
      Shell shell = new Shell((streams, words) -> root().runInShell(session, streams, words));
      if (terminal().interactive() && Prompt.isPossible()) {
        String home = root().environment.getOrDefault("HOME", System.getProperty("user.home"));
        Suggestions suggestions = new Suggestions(root().grammarOfShell(), session);
        new Prompt(shell, terminal()).run(suggestions, Path.of(home, ".sidekey_history"));
      } else {
        failed = !Script.run(shell, terminal());
      }
    }
  }
}
