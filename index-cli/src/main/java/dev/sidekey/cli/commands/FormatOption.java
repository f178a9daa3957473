package dev.sidekey.cli.commands;

import dev.sidekey.cli.output.Format;
import picocli.CommandLine.Option;

/** For the commands that print rows. */
final class FormatOption {
  @Option(names = "--format", paramLabel = "FORMAT", description = "table (default), csv or json.")
  Format format = Format.TABLE;
}
