package dev.sidekey.cli.types;

import static dev.sidekey.cli.input.BadFileException.quote;

import dev.sidekey.cli.input.BadFileException;
import dev.sidekey.schema.ColumnType;
import java.util.List;
import java.util.Optional;

/** Looks at every value of one column, and then says how to read it. */
sealed interface ColumnSurvey permits GivenType, InferredType {
  void see(long line, String field, boolean isString) throws BadFileException;

  /** Throws if the values can be read in two ways, which only the user can choose between. */
  FieldReader reader() throws BadFileException;

  /** Why the column has its type, if that may surprise. */
  default Optional<String> remark() {
    return Optional.empty();
  }

  /** Refuses dates such as 01/02/2024, if both orders are still {@code possible}. */
  static void refuseRivals(List<Guess> possible, String place, String example)
      throws BadFileException {
    List<DateSpelling> spellings =
        possible.stream()
            .filter(guess -> guess.fitsAll() && guess.type().equals(ColumnType.ISO_DATE))
            .map(guess -> guess.reader.dates())
            .toList();
    if (spellings.containsAll(DateSpelling.RIVALS)) {
      throw new BadFileException(
          place,
          quote(example)
              + " could have its day or its month first; give --date-format d/M/yyyy or M/d/yyyy");
    }
  }
}
