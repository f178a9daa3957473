package dev.sidekey.cli.commands;

import java.io.IOException;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Print a script that makes bash or zsh complete commands and options.",
    footer = {"%nExample, for ~/.bashrc or ~/.zshrc:", "  source <(sidekey completion)"})
final class CompletionCommand extends Subcommand {
  @Override
  void run() throws IOException {
    terminal().out().write(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
  }
}
