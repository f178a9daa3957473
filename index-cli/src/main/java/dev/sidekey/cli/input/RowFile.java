package dev.sidekey.cli.input;

import static dev.sidekey.cli.input.BadFileException.quote;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOConsumer;

/** A file of rows with named fields, which can be read any number of times. */
public sealed interface RowFile permits CsvFile, JsonLinesFile {
  /** The forms that a file can have. */
  enum Format {
    CSV,
    TSV,
    JSONL
  }

  static RowFile open(Source source, Dialect dialect) throws IOException {
    boolean isJson =
        dialect.format() == null
            ? JsonLinesFile.resembles(source)
            : dialect.format() == Format.JSONL;
    return isJson ? new JsonLinesFile(source, dialect) : CsvFile.open(source, dialect);
  }

  Source source();

  /** The names of the columns met so far. In JSON, the first pass may add to them. */
  List<String> names();

  boolean isJson();

  void forEach(IOConsumer<Row> consumer) throws IOException;

  /** Where the column with this name is, in any letter case; else an illegal argument. */
  default int position(String name) {
    List<String> names = names();
    return names.contains(name)
        ? names.indexOf(name)
        : IntStream.range(0, names.size())
            .filter(position -> names.get(position).equalsIgnoreCase(name.strip()))
            .findFirst()
            .orElseThrow(() ->
                new IllegalArgumentException(
                    "%s has no column %s; it starts with %s"
                        .formatted(source().name(), quote(name), String.join(", ", names))));
  }
}
