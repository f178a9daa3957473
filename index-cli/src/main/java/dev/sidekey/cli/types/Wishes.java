package dev.sidekey.cli.types;

import dev.sidekey.cli.input.RowFile;
import dev.sidekey.cli.types.FieldReader.Origin;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the table and the user ask of a file.
 *
 * @param family where new columns go
 * @param recorded the columns whose types the table knows
 * @param chosen types by the names in the file
 * @param key the name of the column that holds the row keys
 */
public record Wishes(
    String family,
    List<Column<?>> recorded,
    Map<String, ColumnType<?>> chosen,
    @Nullable String key,
    Notation notation) {
  /** Where a column of the file goes, as {@code family:qualifier}, and what checks its values. */
  record Plan(String cell, ColumnSurvey survey) {}

  /** Refuses wishes that cannot apply, as soon as enough of the file is known to tell. */
  void checkAgainst(RowFile file, boolean isRead) {
    if (file.isJson() && notation.mark() != DecimalMark.PLAIN) {
      throw new IllegalArgumentException("--decimal-mark does not apply to JSON Lines");
    }
    if (!file.isJson() || isRead) {
      chosen.keySet().forEach(file::position);
    }
  }

  Plan plan(RowFile file, String name) {
    ColumnType<?> asked = chosenFor(file, name);
    Column<?> known = recordedFor(file, name);
    if (known != null && asked != null && !asked.equals(known.type())) {
      throw new IllegalArgumentException(
          "The table has %s as %s, so --type cannot make it %s; use a new table"
              .formatted(name, known.type(), asked));
    }
    ColumnType<?> type = known == null ? asked : known.type();
    return new Plan(
        known == null ? family + ":" + name : known.label(),
        type == null
            ? new InferredType(file, name, notation)
            : new GivenType(
                file.source(), name, type, asked == null ? Origin.TABLE : Origin.USER, notation));
  }

  private @Nullable ColumnType<?> chosenFor(RowFile file, String name) {
    for (String choice : chosen.keySet()) {
      if (choice.strip().equalsIgnoreCase(name.strip()) && !file.names().contains(choice)) {
        return chosen.getOrDefault(name, chosen.get(choice));
      }
    }
    return chosen.get(name);
  }

  /** The table's column of this name, or else of this name in other letter case. */
  private @Nullable Column<?> recordedFor(RowFile file, String name) {
    boolean caseMatters = file.names().stream().filter(name::equalsIgnoreCase).count() > 1;
    return recorded.stream()
        .filter(column -> column.qualifier().equalsIgnoreCase(name))
        .filter(column -> !caseMatters || column.qualifier().equals(name))
        .min(
            Comparator.<Column<?>, Boolean>comparing(column -> !column.qualifier().equals(name))
                .thenComparing(column -> !column.family().equals(family)))
        .orElse(null);
  }
}
