package dev.sidekey.cli.output;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jline.utils.WCWidth;

/** Aligned columns. The heading is printed again if a later block needs other widths. */
final class TableLayout implements Printer.Layout {
  /** A longer value is printed whole, but does not widen its column for every other row. */
  private static final int WIDEST = 80;

  private static final Value MISSING = Value.text("");

  private record Slot(String name, int width, boolean toTheRight) {}

  private final Writer out;
  private List<Slot> slots = List.of();

  TableLayout(Writer out) {
    this.out = out;
  }

  @Override
  public void write(List<String> columns, List<Map<String, Value>> rows) throws IOException {
    List<Slot> needed = new ArrayList<>();
    for (String name : columns) {
      List<Value> values = rows.stream().map(row -> row.getOrDefault(name, MISSING)).toList();
      Slot before =
          needed.size() < slots.size()
              ? slots.get(needed.size())
              : new Slot(
                  name,
                  width(Escapes.oneLine(name)),
                  values.stream().anyMatch(value -> value.kind() == Value.Kind.NUMBER));
      int width =
          values.stream()
              .mapToInt(value -> Math.min(WIDEST, width(Escapes.oneLine(value.text()))))
              .reduce(before.width, Math::max);
      needed.add(new Slot(name, width, before.toTheRight));
    }
    if (!needed.equals(slots)) {
      out.write(slots.isEmpty() ? "" : "\n");
      slots = needed;
      writeLine(Slot::name);
      writeLine(slot -> "-".repeat(slot.width));
    }
    for (Map<String, Value> row : rows) {
      writeLine(slot -> row.getOrDefault(slot.name, MISSING).text());
    }
  }

  private void writeLine(Function<Slot, String> content) throws IOException {
    StringBuilder line = new StringBuilder();
    for (Slot slot : slots) {
      String text = Escapes.oneLine(content.apply(slot));
      String padding = " ".repeat(Math.max(0, slot.width - width(text)));
      line.append(slot.toTheRight ? padding + text : text + padding).append("  ");
    }
    out.write(line.toString().stripTrailing() + "\n");
  }

  /** How many cells of a terminal the text fills. */
  private static int width(String text) {
    if (text.chars().allMatch(character -> character < 0x80)) {
      return text.length();
    }
    int width = 0;
    for (int at = 0; at < text.length(); at += WCWidth.charCountForGraphemeCluster(text, at)) {
      width += WCWidth.wcwidthForGraphemeCluster(text, at);
    }
    return width;
  }
}
