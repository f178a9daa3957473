package dev.sidekey.cli.types;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about how a file writes its values.
 *
 * @param dates null to recognise the common spellings
 */
public record Notation(DecimalMark mark, @Nullable DateSpelling dates) {
  public static final Notation USUAL = new Notation(DecimalMark.PLAIN, null);

  /** ISO dates stay dates, whatever other columns use. */
  List<DateSpelling> dateSpellings() {
    return dates == null ? DateSpelling.COMMON : List.of(dates, DateSpelling.COMMON.getFirst());
  }
}
