package dev.sidekey.cli.commands;

import static java.util.stream.Collectors.joining;

import dev.sidekey.cli.cluster.Session;
import dev.sidekey.cli.output.Words;
import dev.sidekey.client.Sidekey;
import dev.sidekey.client.Verification;
import dev.sidekey.schema.Index;
import java.io.IOException;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** Compares indexes with their table, and reports what differs. */
abstract class CheckIndexCommand extends IndexesCommand {
  @Command(
      name = "verify",
      description = "Compare indexes with their table. Exits with 1 if one is wrong.",
      footer = "%nExample: sidekey index verify orders by_city")
  static final class Verify extends CheckIndexCommand {
    @Override
    void check(Sidekey sidekey, String index) throws IOException {
      Verification found = sidekey.verify(table, index);
      report(found, "WRONG");
      if (!found.isConsistent()) {
        failed = true;
        terminal().note("To mend it: sidekey index repair " + table + " " + index);
      }
    }
  }

  @Command(
      name = "repair",
      description = "Rebuild indexes in the regions where they are wrong.",
      footer = "%nExample: sidekey index repair orders by_city")
  static final class Repair extends CheckIndexCommand {
    @Override
    void check(Sidekey sidekey, String index) throws IOException {
      report(sidekey.repair(table, index), "repaired");
    }
  }

  abstract void check(Sidekey sidekey, String index) throws IOException;

  @Override
  final void run() throws IOException {
    try (Session session = connect()) {
      for (Index index : indexes(session)) {
        check(session.sidekey(), index.name());
      }
    }
  }

  final void report(Verification found, String verdictIfWrong) throws IOException {
    terminal()
        .result(
            "%s: %s, %s checked%s"
                .formatted(
                    found.index(),
                    found.isConsistent() ? "consistent" : verdictIfWrong,
                    Words.count(found.rowsChecked(), "row"),
                    Stream.of(Verification.Kind.values())
                        .filter(kind -> found.count(kind) > 0)
                        .map(kind ->
                            ", " + found.count(kind) + " " + kind.name().toLowerCase(Locale.ROOT))
                        .collect(joining())));
    for (Verification.Finding example : found.examples()) {
      terminal().result("  " + example);
    }
  }
}
