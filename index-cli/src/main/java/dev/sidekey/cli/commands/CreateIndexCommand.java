package dev.sidekey.cli.commands;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.cli.cluster.IndexBuild;
import dev.sidekey.cli.cluster.KnownColumns;
import dev.sidekey.cli.cluster.Session;
import dev.sidekey.cli.output.Words;
import dev.sidekey.client.IndexPlan;
import dev.sidekey.client.TypeCheck;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.Order;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.TableDescriptor;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "create",
    description = "Add an index to a table, and build it beside the table's writers.",
    footer = {
      "%nExamples:",
      "  sidekey index create orders by_city d:city:text d:amount:int64:desc",
      "  sidekey index create orders by_day d:day:iso-date --dry-run"
    })
@SuppressWarnings("NullAway.Init")
final class CreateIndexCommand extends TableCommand {
  @Parameters(index = "1", paramLabel = "NAME", description = "The index's name.")
  String name;

  @Parameters(
      index = "2..*",
      arity = "1..*",
      paramLabel = "COLUMN",
      description =
          "A column that the table knows, or family:qualifier:type. Add :desc to sort it downwards.")
  List<String> keys;

  @Option(
      names = "--include",
      paramLabel = "COLUMN",
      description = "Store this column in the index too.")
  List<String> included = new ArrayList<>();

  @Option(
      names = "--where",
      paramLabel = "CONDITION",
      description = "Index only the rows that meet it.")
  String condition = "";

  @Option(names = "--no-wait", description = "Return while the servers still build.")
  boolean noWait;

  @Option(names = "--dry-run", description = "Make the checks and say what would happen.")
  boolean dryRun;

  @Option(
      names = "--skip-type-check",
      description = "Go ahead even if most sampled values do not fit their type.")
  boolean skipTypeCheck;

  @Override
  void run() throws IOException {
    try (Session session = connect()) {
      Index index = define(new KnownColumns(session.sidekey().columns(table)));
      TypeCheck types = skipTypeCheck ? TypeCheck.SKIP : TypeCheck.SAMPLE;
      if (dryRun) {
        describe(
            index,
            session.sidekey().planIndex(table, index, types),
            session.admin().getDescriptor(table));
        return;
      }
      session.sidekey().startIndex(table, index, types);
      terminal().note("Building " + index);
      if (noWait) {
        terminal().note("To follow it: sidekey index list " + table);
      } else {
        IndexBuild.await(session.sidekey(), table, name, terminal());
      }
    }
  }

  private void describe(Index index, IndexPlan plan, TableDescriptor descriptor)
      throws IOException {
    terminal().result("Would create index " + index);
    terminal().result("Every RegionServer has Sidekey's jar.");
    for (IndexPlan.Sample sample : plan.samples()) {
      terminal()
          .result(
              sample.values() == 0
                  ? "The sample has no value of %s. Is that its name?"
                      .formatted(sample.column().label())
                  : "%s fits %d of %d sampled values."
                      .formatted(sample.column(), sample.fitting(), sample.values()));
    }
    if (plan.samples().isEmpty() && !skipTypeCheck) {
      terminal().result("The types are not checked, since you may not read the table.");
    }
    if (plan.attaches()) {
      terminal()
          .result("Would attach Sidekey: the family _i, two coprocessors and a split policy.");
    }
    terminal()
        .result(
            "%s would reopen %s. Clients wait and retry while one does."
                .formatted(
                    Words.count(plan.regions(), "region"), plan.attaches() ? "twice" : "once"));
    terminal()
        .result(
            Catalog.areBuildsPaused(descriptor)
                ? "The build would wait, since the table's builds are paused."
                : "The servers would then read every row, beside the table's writers.");
    terminal().note("Nothing was changed");
  }

  private Index define(KnownColumns known) {
    Index index =
        Index.named(name)
            .on(keys.stream().map(known::order).toArray(Order[]::new))
            .include(
                included.stream()
                    .flatMap(known::split)
                    .map(known::column)
                    .toArray(Column<?>[]::new));
    index.columns().forEach(column -> warnOfOtherType(column, known));
    // The condition may use the types that this command has just given.
    return index.where(
        new KnownColumns(Stream.concat(index.columns().stream(), known.all().stream()).toList())
            .condition(condition));
  }

  private void warnOfOtherType(Column<?> column, KnownColumns known) {
    known.all().stream()
        .filter(other -> other.label().equals(column.label()))
        .findFirst()
        .filter(other -> !other.type().equals(column.type()))
        .ifPresent(other ->
            terminal()
                .note(
                    "Warning: the table knows %s as %s, so conditions on it will not use an index of %s"
                        .formatted(column.label(), other.type(), column.type())));
  }
}
