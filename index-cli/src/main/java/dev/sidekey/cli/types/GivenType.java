package dev.sidekey.cli.types;

import static dev.sidekey.cli.input.BadFileException.quote;

import dev.sidekey.cli.input.BadFileException;
import dev.sidekey.cli.input.Source;
import dev.sidekey.cli.types.FieldReader.Origin;
import dev.sidekey.schema.ColumnType;
import java.util.ArrayList;
import java.util.List;

/** A column whose type the table or the user gives. Only the spelling of dates is left to find. */
final class GivenType implements ColumnSurvey {
  private final Source source;
  private final String name;
  private final ColumnType<?> type;
  private final Origin origin;
  private final List<Guess> possible = new ArrayList<>();
  private String first = "";
  private long firstLine;

  GivenType(Source source, String name, ColumnType<?> type, Origin origin, Notation notation) {
    this.source = source;
    this.name = name;
    this.type = type;
    this.origin = origin;
    List<DateSpelling> spellings = new ArrayList<>(notation.dateSpellings());
    if (origin == Origin.USER) {
      spellings.add(DateSpelling.SERIAL);
    }
    for (DateSpelling dates :
        type.equals(ColumnType.ISO_DATE) ? spellings : List.of(DateSpelling.ISO)) {
      possible.add(new Guess(new FieldReader(type, notation.mark(), dates, origin)));
    }
  }

  @Override
  public void see(long line, String field, boolean isString) throws BadFileException {
    if (firstLine == 0) {
      first = field;
      firstLine = line;
    }
    for (int i = possible.size() - 1; i >= 0; i--) {
      possible.get(i).see(line, field, isString);
      if (possible.get(i).misses > 0) {
        possible.remove(i);
      }
    }
    if (possible.isEmpty()) {
      throw new BadFileException(
          source.place(line, name),
          "%s%s cannot be stored as %s without loss; that is the type that %s"
              .formatted(
                  isString ? "the string " : "",
                  quote(field),
                  type,
                  origin == Origin.USER ? "--type gives" : "the table has for it"));
    }
  }

  @Override
  public FieldReader reader() throws BadFileException {
    ColumnSurvey.refuseRivals(possible, source.place(firstLine, name), first);
    return possible.getFirst().reader;
  }
}
