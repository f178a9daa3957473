package dev.sidekey.cli.input;

import dev.sidekey.cli.input.Lines.Line;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds a file's separator: the one that divides its header, and its first rows likewise. */
final class Separators {
  private static final char USUAL = ',';
  private static final List<Character> CANDIDATES = List.of(USUAL, ';', '\t', '|');
  private static final int SAMPLE_LINES = 50;

  private Separators() {}

  static char find(Source file, Dialect dialect) throws IOException {
    if (dialect.format() == RowFile.Format.TSV) {
      return '\t';
    }
    Map<Character, List<Line>> samples = new LinkedHashMap<>();
    for (char candidate : CANDIDATES) {
      samples.put(candidate, sample(file, dialect, candidate));
    }
    if (samples.values().stream().distinct().count() == 1) {
      return USUAL; // The user or the file has named one, or there is none.
    }
    samples.values().removeIf(List::isEmpty);
    List<Character> inHeader = new ArrayList<>();
    List<Character> throughout = new ArrayList<>();
    List<Character> belowHeader = new ArrayList<>();
    samples.forEach((candidate, lines) -> {
      if (lines.getFirst().fields().size() > 1) {
        (dividesEvenly(lines) ? throughout : inHeader).add(candidate);
      } else if (dividesEvenly(lines.subList(1, lines.size()))) {
        belowHeader.add(candidate);
      }
    });
    if (throughout.contains('\t')) {
      return '\t'; // Values often hold the others, but hardly a tab in every row.
    }
    if (throughout.size() > 1) {
      throw new BadFileException(
          file.name(),
          "both '%s' and '%s' could separate its fields; choose with --separator"
              .formatted(throughout.get(0), throughout.get(1)));
    }
    if (!throughout.isEmpty() || !inHeader.isEmpty()) {
      return (throughout.isEmpty() ? inHeader : throughout).getFirst();
    }
    if (!belowHeader.isEmpty()) {
      throw new BadFileException(
          file.name(),
          "its first line has one field, but '%s' divides the others; skip a title with --skip-lines, or give --separator"
              .formatted(belowHeader.getFirst()));
    }
    return USUAL;
  }

  private static boolean dividesEvenly(List<Line> lines) {
    List<Integer> widths = lines.stream().map(line -> line.fields().size()).distinct().toList();
    return widths.size() == 1 && widths.getFirst() > 1;
  }

  private static List<Line> sample(Source file, Dialect dialect, char separator)
      throws IOException {
    List<Line> sample = new ArrayList<>();
    try {
      Lines lines = new Lines(file, dialect, separator);
      for (Line line; sample.size() < SAMPLE_LINES && (line = lines.next()) != null; ) {
        sample.add(line);
      }
    } catch (BadFileException wrongSeparatorOrBadFile) {
      // If the file is at fault, reading it in earnest says so.
    }
    return sample;
  }
}
