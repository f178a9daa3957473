package dev.sidekey.cli.output;

import java.io.IOException;
import java.util.List;

/** The forms that results can take. */
public enum Format {
  TABLE,
  CSV,
  JSON;

  public Printer printer(Terminal terminal, List<String> columns) {
    Printer.Layout layout =
        switch (this) {
          case TABLE -> new TableLayout(terminal.out());
          case CSV -> new CsvLayout(terminal);
          case JSON -> new JsonLayout(terminal.out());
        };
    return new Printer(terminal, layout, columns);
  }

  /** Prints one value, with no heading. */
  public void print(Terminal terminal, Value value) throws IOException {
    switch (this) {
      case TABLE -> terminal.result(value.text());
      case CSV -> CsvLayout.writeRecord(terminal.out(), List.of(value));
      case JSON -> terminal.result(JsonLayout.literal(value));
    }
  }
}
