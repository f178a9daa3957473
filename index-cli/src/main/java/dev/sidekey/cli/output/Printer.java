package dev.sidekey.cli.output;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;

/**
 * Prints any number of rows in bounded memory. It holds back one block of them, from which a format
 * learns its widths and any columns that were not announced.
 */
public final class Printer {
  static final int BLOCK_ROWS = 1000;
  private static final int BLOCK_CHARACTERS = 4 << 20;

  /** What a format does with the blocks. */
  interface Layout {
    /** Called at least once. Later calls may have further columns at the end. */
    void write(List<String> columns, List<Map<String, Value>> rows) throws IOException;

    default void end() throws IOException {}
  }

  private final Terminal terminal;
  private final Layout layout;
  private final SequencedSet<String> columns;
  private final List<Map<String, Value>> block = new ArrayList<>();
  private long characters;

  Printer(Terminal terminal, Layout layout, List<String> columns) {
    this.terminal = terminal;
    this.layout = layout;
    this.columns = new LinkedHashSet<>(columns);
  }

  /** A row by column name. A column that it lacks is missing. */
  public void row(Map<String, Value> row) throws IOException {
    block.add(row);
    columns.addAll(row.keySet());
    characters += row.values().stream().mapToInt(value -> value.text().length()).sum();
    if (block.size() == BLOCK_ROWS || characters >= BLOCK_CHARACTERS) {
      writeBlock();
    }
  }

  /** A row with a value for each column, in order. */
  public void row(Value... values) throws IOException {
    Map<String, Value> row = new HashMap<>();
    List<String> names = List.copyOf(columns);
    for (int i = 0; i < values.length; i++) {
      row.put(names.get(i), values[i]);
    }
    row(row);
  }

  /** Not {@code close}: the output of a query that failed must not look complete. */
  public void finish() throws IOException {
    writeBlock();
    layout.end();
    terminal.out().flush();
  }

  private void writeBlock() throws IOException {
    layout.write(List.copyOf(columns), block);
    terminal.out().flush();
    block.clear();
    characters = 0;
  }
}
