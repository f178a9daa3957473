package dev.sidekey.cli.output;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A header and then the rows, safe to open in a spreadsheet. */
final class CsvLayout implements Printer.Layout {
  /** Readers drop the spaces around a bare field. */
  private static final QuoteStrategy KEEP_SPACES =
      new QuoteStrategy() {
        @Override
        public boolean quoteValue(int line, int position, String value) {
          return value.strip().length() < value.length();
        }
      };

  private static final Pattern FORMULA_START = Pattern.compile("[\\t\\r]|\\s*[=+@-]");
  private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-\\d+(\\.\\d+)?");

  private final Terminal terminal;
  private List<String> header = List.of();
  private boolean warned;

  CsvLayout(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void write(List<String> columns, List<Map<String, Value>> rows) throws IOException {
    if (header.isEmpty()) {
      header = columns;
      writeRecord(terminal.out(), header.stream().map(Value::text).toList());
    }
    List<String> late = columns.subList(header.size(), columns.size());
    if (!late.isEmpty() && !warned) {
      warned = true;
      terminal.note(
          "Columns such as %s first appear after the header, so they end their rows as name=value"
              .formatted(late.getFirst()));
    }
    for (Map<String, Value> row : rows) {
      List<Value> fields = new ArrayList<>();
      header.forEach(name -> fields.add(row.getOrDefault(name, Value.text(""))));
      for (String name : late) {
        Value value = row.get(name);
        if (value != null) {
          fields.add(Value.text(name + "=" + value.text()));
        }
      }
      writeRecord(terminal.out(), fields);
    }
  }

  static void writeRecord(Writer out, List<Value> values) throws IOException {
    StringWriter record = new StringWriter();
    CsvWriter.builder()
        .lineDelimiter(LineDelimiter.LF)
        .quoteStrategy(KEEP_SPACES)
        .bufferSize(0)
        .build(record)
        .writeRecord(values.stream().map(CsvLayout::field).toList());
    out.write(record.toString());
  }

  private static String field(Value value) {
    String text = Escapes.keepingLines(value.text());
    boolean wouldRun =
        value.kind() == Value.Kind.TEXT
            && FORMULA_START.matcher(text).lookingAt()
            && !NEGATIVE_NUMBER.matcher(text).matches();
    return wouldRun ? "'" + text : text;
  }
}
