package dev.sidekey.cli.commands;

import dev.sidekey.cli.cluster.KnownColumns;
import dev.sidekey.cli.output.Format;
import dev.sidekey.cli.output.Printer;
import dev.sidekey.cli.output.Terminal;
import dev.sidekey.cli.output.Value;
import dev.sidekey.client.Query;
import dev.sidekey.schema.Column;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a query can print instead of its rows. Exactly one of these is given. */
final class Summary {
  @Option(names = "--count", description = "Print how many rows match.")
  boolean count;

  @Option(names = "--min", paramLabel = "COLUMN", description = "Print its least value.")
  @Nullable String min;

  @Option(names = "--max", paramLabel = "COLUMN", description = "Print its greatest value.")
  @Nullable String max;

  @Option(names = "--sum", paramLabel = "COLUMN", description = "Print its exact sum.")
  @Nullable String sum;

  @Option(
      names = "--count-by",
      paramLabel = "COLUMN",
      description = "Print how many rows have each value.")
  @Nullable String countBy;

  void print(Query query, KnownColumns known, Format format, Terminal terminal) throws IOException {
    if (countBy != null) {
      printCounts(query, known.column(countBy), format, terminal);
      return;
    }
    Optional<Value> value = value(query, known);
    if (value.isPresent()) {
      format.print(terminal, value.get());
    } else {
      terminal.note("No matching row has a value in that column");
      if (format == Format.JSON) {
        terminal.result("null");
      }
    }
  }

  private Optional<Value> value(Query query, KnownColumns known) throws IOException {
    if (min != null) {
      return extreme(query, known.column(min), true);
    }
    if (max != null) {
      return extreme(query, known.column(max), false);
    }
    return Optional.of(
        sum == null
            ? Value.number(query.count())
            : new Value(query.sum(numbers(known.column(sum))).toPlainString(), Value.Kind.NUMBER));
  }

  private static <T> Optional<Value> extreme(Query query, Column<T> column, boolean least)
      throws IOException {
    return (least ? query.min(column) : query.max(column))
        .map(value -> Value.of(column.type(), value));
  }

  @SuppressWarnings("unchecked") // isNumber() is the check
  private static Column<? extends Number> numbers(Column<?> column) {
    Subcommand.require(
        column.type().isNumber(),
        "--sum needs numbers, and " + column.label() + " is " + column.type());
    return (Column<? extends Number>) column;
  }

  private static <T> void printCounts(
      Query query, Column<T> column, Format format, Terminal terminal) throws IOException {
    boolean shortNameServes = !column.isJson() && !column.qualifier().equals("count");
    Printer printer =
        format.printer(
            terminal, List.of(shortNameServes ? column.qualifier() : column.label(), "count"));
    for (Map.Entry<T, Long> group : query.countBy(column).entrySet()) {
      printer.row(Value.of(column.type(), group.getKey()), Value.number(group.getValue()));
    }
    printer.finish();
  }
}
