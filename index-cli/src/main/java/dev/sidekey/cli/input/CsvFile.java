package dev.sidekey.cli.input;

import static dev.sidekey.cli.input.BadFileException.quote;

import dev.sidekey.cli.input.Lines.Line;
import dev.sidekey.cli.output.Words;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** A header, and then rows whose fields a separator divides. */
final class CsvFile implements RowFile {
  private static final String TITLE_HINT =
      "; if a title stands above the header, give --skip-lines";
  private static final String FOOTER_HINT = "; if it is a footer, give --footer-rows 1";
  private static final Pattern TOTALS =
      Pattern.compile("(?iu)((grand |sub)?tota(l|ls|le|ux)|sum|summe|gesamt|合计|总计|合計|итого):?");

  /** In CSV, quotes say nothing about a type. */
  private static final BitSet NO_STRINGS = new BitSet();

  private final Source source;
  private final Dialect dialect;
  private final char separator;
  private final List<String> header;
  private final List<String> names;

  static CsvFile open(Source source, Dialect dialect) throws IOException {
    char separator = Separators.find(source, dialect);
    Line header = new Lines(source, dialect, separator).next();
    if (header == null) {
      throw new BadFileException(source.name(), "it is empty, and needs at least a header");
    }
    return new CsvFile(source, dialect, separator, header);
  }

  private CsvFile(Source source, Dialect dialect, char separator, Line first)
      throws BadFileException {
    this.source = source;
    this.dialect = dialect;
    this.separator = separator;
    header = new ArrayList<>(first.fields().stream().map(String::strip).toList());
    if (header.lastIndexOf("") == 0) {
      header.set(0, "column1"); // R and pandas leave their row labels unnamed.
    }
    names = header.stream().filter(name -> !name.isEmpty()).toList();
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (name.indexOf('\0') >= 0) {
        throw new BadFileException(
            source.place(first.number()),
            "the header has NUL characters; for UTF-16, give --encoding");
      }
      if (!seen.add(name)) {
        throw new BadFileException(
            source.place(first.number()), "two columns are named " + quote(name));
      }
    }
  }

  @Override
  public Source source() {
    return source;
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public boolean isJson() {
    return false;
  }

  @Override
  public void forEach(IOConsumer<Row> consumer) throws IOException {
    Lines lines = new Lines(source, dialect, separator);
    lines.next();
    Integer footerRows = dialect.footerRows();
    int heldBack = footerRows == null ? 1 : footerRows;
    Deque<Line> latest = new ArrayDeque<>();
    String hint = TITLE_HINT;
    for (Line line; (line = lines.next()) != null; ) {
      latest.add(line);
      if (latest.size() > heldBack) {
        consumer.accept(row(latest.remove(), hint));
        hint = names.size() == 1 ? hint : "";
      }
    }
    if (footerRows == null && !latest.isEmpty()) {
      refuseTotals(latest.element());
      consumer.accept(row(latest.element(), hint.isEmpty() ? FOOTER_HINT : hint));
    }
  }

  private void refuseTotals(Line last) throws BadFileException {
    for (String field : last.fields()) {
      if (TOTALS.matcher(field.strip()).matches()) {
        throw new BadFileException(
            source.place(last.number()),
            "the last row has %s, and looks like totals; give --footer-rows 1 to leave it out, or 0 to keep it"
                .formatted(quote(field)));
      }
    }
  }

  private Row row(Line line, String hint) throws BadFileException {
    List<String> fields = line.fields();
    @Nullable String[] named = new String[names.size()];
    int next = 0;
    for (int i = 0; i < Math.max(fields.size(), header.size()); i++) {
      boolean hasName = i < header.size() && !header.get(i).isEmpty();
      if (hasName && i < fields.size()) {
        String field = fields.get(i);
        named[next++] = field.isBlank() || dialect.missing().contains(field) ? null : field;
      } else if (hasName || i >= header.size()) {
        throw new BadFileException(
            source.place(line.number(), hasName ? header.get(i) : Integer.toString(i + 1)),
            "the header has %s, but this row has %d%s"
                .formatted(Words.count(header.size(), "field"), fields.size(), hint));
      } else if (i < fields.size() && !fields.get(i).isBlank()) {
        throw new BadFileException(
            source.place(line.number(), Integer.toString(i + 1)),
            quote(fields.get(i)) + " has no name in the header" + TITLE_HINT);
      }
    }
    return new Row(line.number(), named, NO_STRINGS);
  }
}
