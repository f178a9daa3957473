package dev.sidekey.cli.types;

import dev.sidekey.schema.ColumnType;

/** Whether a column's values so far can all be read one way, and if not, the first that cannot. */
final class Guess {
  /** This many values are enough to tell what a column usually holds. */
  static final int SAMPLE = 100;

  final FieldReader reader;
  long fits;
  long misses;
  String firstMiss = "";
  long firstMissLine;
  private long fitsBeforeMiss;

  Guess(FieldReader reader) {
    this.reader = reader;
  }

  ColumnType<?> type() {
    return reader.type();
  }

  void see(long line, String field, boolean isString) {
    if (reader.fits(field, isString)) {
      fits++;
    } else if (misses++ == 0) {
      firstMiss = field;
      firstMissLine = line;
      fitsBeforeMiss = fits;
    }
  }

  boolean fitsAll() {
    return fits > 0 && misses == 0;
  }

  /** Whether the start of the file would have made anyone expect this type. */
  boolean missedLate() {
    return fitsBeforeMiss >= SAMPLE;
  }

  /** Not even worth a remark. */
  boolean isHopeless() {
    return misses > fits + SAMPLE;
  }
}
