package dev.sidekey.cli.commands;

import dev.sidekey.schema.KeyLayout;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** For the commands that create tables. */
final class LayoutOptions {
  @Option(
      names = "--layout",
      paramLabel = "LAYOUT",
      description =
          "How a new table stores its keys: hash (default), hash-prefix:N, reverse, reverse:binary, random-salt or plain.")
  @Nullable KeyLayout layout;

  @Option(
      names = "--regions",
      paramLabel = "N",
      description = "How many regions a new table starts with. Default: 16, or 1 for plain.")
  @Nullable Integer regions;

  KeyLayout forNewTable() {
    KeyLayout chosen = layout == null ? KeyLayout.hash() : layout;
    return regions == null ? chosen : chosen.regions(regions);
  }

  /** So that the same command can both create a table and add to it. */
  void requireAgreeing(KeyLayout actual) {
    Subcommand.require(
        layout == null || forNewTable().name().equals(actual.name()),
        "The table exists with %s keys, which --layout cannot change".formatted(actual.name()));
  }
}
