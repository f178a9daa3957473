package dev.sidekey.cli.output;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** An array with one object on each line. */
final class JsonLayout implements Printer.Layout {
  private final Writer out;
  private boolean empty = true;

  JsonLayout(Writer out) {
    this.out = out;
  }

  @Override
  public void write(List<String> columns, List<Map<String, Value>> rows) throws IOException {
    List<Map.Entry<String, String>> labels =
        columns.stream().map(name -> Map.entry(name, literal(Value.text(name)) + ":")).toList();
    for (Map<String, Value> row : rows) {
      out.write(empty ? "[\n" : ",\n");
      empty = false;
      out.write(
          labels.stream()
              .map(label -> label.getValue() + literal(row.get(label.getKey())))
              .collect(joining(",", "{", "}")));
    }
  }

  @Override
  public void end() throws IOException {
    out.write(empty ? "[]\n" : "\n]\n");
  }

  static String literal(@Nullable Value value) {
    if (value == null) {
      return "null";
    }
    if (value.kind() != Value.Kind.TEXT) {
      return value.text();
    }
    StringBuilder quoted = new StringBuilder("\"");
    JsonStringEncoder.getInstance().quoteAsString(value.text(), quoted);
    return Escapes.inJson(quoted.append('"').toString());
  }
}
