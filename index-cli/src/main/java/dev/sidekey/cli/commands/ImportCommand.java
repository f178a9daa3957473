package dev.sidekey.cli.commands;

import dev.sidekey.cli.cluster.IndexBuild;
import dev.sidekey.cli.cluster.KnownColumns;
import dev.sidekey.cli.cluster.Session;
import dev.sidekey.cli.input.Dialect;
import dev.sidekey.cli.input.RowFile;
import dev.sidekey.cli.input.Source;
import dev.sidekey.cli.load.Destination;
import dev.sidekey.cli.load.ImportIndexes;
import dev.sidekey.cli.load.RowLoader;
import dev.sidekey.cli.output.Format;
import dev.sidekey.cli.output.Printer;
import dev.sidekey.cli.output.Value;
import dev.sidekey.cli.output.Words;
import dev.sidekey.cli.types.TypedFile;
import dev.sidekey.cli.types.Wishes;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description = {
      "Load CSV, TSV or JSON Lines, creating the table if needed.",
      "Nothing is written unless the whole file is sound."
    },
    footer = {
      "%nExamples:",
      "  sidekey import orders orders.csv --key id --index city,amount",
      "  sidekey import orders more.csv --key id --type zip=text --missing n/a",
      "  zcat events.jsonl.gz | sidekey import events - --index user"
    },
    abbreviateSynopsis = true,
    sortOptions = false)
@SuppressWarnings("NullAway.Init")
final class ImportCommand extends TableCommand {
  @Parameters(index = "1", paramLabel = "FILE", description = "The file, or - for standard input.")
  Path path;

  @Option(
      names = "--key",
      paramLabel = "COLUMN",
      description = "The column with the row keys. Default: generated keys.")
  @Nullable String key;

  @Option(
      names = "--index",
      paramLabel = "COLUMNS",
      description = "Make one index; commas make it composite.")
  List<String> indexes = new ArrayList<>();

  @Option(
      names = "--type",
      paramLabel = "COLUMN=TYPE",
      description = "Use this type instead of inferring one.")
  List<String> types = new ArrayList<>();

  @Option(
      names = "--family",
      paramLabel = "NAME",
      description = "Where new columns go. Default: the table's only family, or d.")
  @Nullable String family;

  @Mixin LayoutOptions keys = new LayoutOptions();

  @Mixin FileOptions form = new FileOptions();

  @Override
  void run() throws IOException {
    Map<String, ColumnType<?>> chosen = chosenTypes();
    Dialect dialect = form.dialect();
    KeyLayout layoutIfNew = keys.forNewTable();
    try (Source source = open()) {
      RowFile rows = RowFile.open(source, dialect);
      try (Session session = connect()) {
        Destination destination = new Destination(session, table, layoutIfNew);
        keys.requireAgreeing(destination.layout());
        Wishes wishes =
            new Wishes(
                destination.family(family), destination.cells(), chosen, key, form.notation());
        importInto(destination, rows, wishes, session);
      }
    }
  }

  private Source open() throws IOException {
    if (!path.toString().equals("-")) {
      return Source.of(path, form.encoding);
    }
    require(!root().isInShell(), "The shell's input is its commands; give a file");
    terminal().progress("Reading standard input");
    return Source.of("standard input", terminal().in(), form.encoding);
  }

  private void importInto(Destination destination, RowFile rows, Wishes wishes, Session session)
      throws IOException {
    long start = System.nanoTime();
    TypedFile file =
        TypedFile.check(
            rows, wishes, share -> terminal().progress(share, "Checking " + rows.source().name()));
    KnownColumns known =
        new KnownColumns(
            Stream.concat(destination.cells().stream(), file.columns().stream()).toList());
    List<Index> added = ImportIndexes.missing(indexes, known, destination.indexes());
    terminal().progress("Preparing table " + table);
    destination.prepare(wishes.family(), file.columns(), file.keyColumn(), added);
    printTypes(file);
    load(destination, file, start);
    for (Index index : added) {
      if (destination.exists()) {
        IndexBuild.await(session.sidekey(), table, index.name(), terminal());
      } else {
        terminal().note("Index " + index.name() + " is ready");
      }
    }
  }

  private Map<String, ColumnType<?>> chosenTypes() {
    Map<String, ColumnType<?>> chosen = new HashMap<>();
    for (String choice : types) {
      int equals = choice.lastIndexOf('=');
      require(equals > 0, "--type takes COLUMN=TYPE, not '" + choice + "'");
      chosen.put(choice.substring(0, equals), ColumnType.named(choice.substring(equals + 1)));
    }
    return chosen;
  }

  private void printTypes(TypedFile file) throws IOException {
    terminal().progress("");
    Printer printer = Format.TABLE.printer(terminal(), List.of("column", "type"));
    for (Column<?> column : file.columns()) {
      printer.row(
          Value.text(column.qualifier()),
          Value.text(column.type() + (column.equals(file.keyColumn()) ? ", row key" : "")));
    }
    printer.finish();
    file.remarks().forEach(remark -> terminal().note("Note: " + remark));
  }

  private void load(Destination destination, TypedFile file, long start) throws IOException {
    String total = Words.count(file.rows(), "row");
    RowLoader loader =
        new RowLoader(
            destination,
            file,
            written ->
                terminal()
                    .progress((double) written / Math.max(1, file.rows()), "Writing " + total));
    try {
      loader.load();
    } catch (IOException e) {
      terminal()
          .note("The import stopped after at least %d of %s".formatted(loader.written(), total));
      throw e;
    }
    terminal()
        .note(
            "Imported %s into %s in %s"
                .formatted(Words.count(loader.written(), "row"), table, Words.secondsSince(start)));
    if (loader.updated() > 0) {
      terminal()
          .note(
              "Updated %s that the table already had under the same key"
                  .formatted(Words.count(loader.updated(), "row")));
    }
  }
}
