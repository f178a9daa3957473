package dev.sidekey.cli.commands;

import picocli.CommandLine.Command;

@Command(
    name = "index",
    description = "Create, list, drop, verify or repair indexes, and steer their builds.",
    footer = {
      "%nExamples:",
      "  sidekey index create orders by_city d:city:text",
      "  sidekey index list orders"
    },
    subcommands = {
      CreateIndexCommand.class,
      ListIndexesCommand.class,
      DropIndexCommand.class,
      CheckIndexCommand.Verify.class,
      CheckIndexCommand.Repair.class,
      IndexBuildCommand.Pause.class,
      IndexBuildCommand.Resume.class,
      IndexBuildCommand.Rate.class
    })
final class IndexCommand {}
