package dev.sidekey.cli.commands;

import org.apache.hadoop.hbase.TableName;
import picocli.CommandLine.Parameters;

/** A command whose first argument is a table. */
@SuppressWarnings("NullAway.Init")
abstract class TableCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "TABLE", description = "The table's name.")
  TableName table;
}
