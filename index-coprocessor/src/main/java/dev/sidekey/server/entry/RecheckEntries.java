package dev.sidekey.server.entry;

import dev.sidekey.schema.RowValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The entries of an unsure row: one for each combination of values that it could show. Queries then
 * read the row only if it can match.
 */
public final class RecheckEntries {
  private static final int MAX_COMBINATIONS = 64;
  private static final int MAX_LIST_BYTES = 16 << 10;

  private record Combination(List<Cell> cells, long from, long until) {}

  private RecheckEntries() {}

  /** The row's recheck list and entries, sorted; just a mark if they are unknown or too many. */
  public static List<Entry> create(IndexFormat format, byte[] row, List<Visible> columns) {
    Map<byte[], Entry.Details> byValues = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    List<Combination> combinations = combine(format, columns);
    if (combinations == null
        || !combinations.stream()
            .allMatch(
                one -> format.addStage(row.length, one.cells, one.from, one.until, byValues))) {
      return List.of(Entry.mark(row));
    }
    Entry list = Entry.createRecheckList(row, byValues.keySet());
    if (list.payload().length > MAX_LIST_BYTES) {
      return List.of(Entry.mark(row));
    }
    List<Entry> entries = new ArrayList<>(List.of(list));
    byValues.forEach((values, details) ->
        entries.add(Entry.createRecheck(values, row, details.from(), details.until())));
    return entries;
  }

  private static @Nullable List<Combination> combine(IndexFormat format, List<Visible> columns) {
    List<Combination> combinations = List.of(new Combination(List.of(), 0, Long.MAX_VALUE));
    for (Visible column : columns) {
      List<Visible.State> states = column.findStates();
      if (states == null) {
        return null;
      }
      if (states.stream().anyMatch(state -> decidesEntries(format, state.cell()))) {
        combinations = extend(combinations, states);
      }
      if (combinations.size() > MAX_COMBINATIONS) {
        return null;
      }
    }
    return combinations;
  }

  private static List<Combination> extend(List<Combination> partial, List<Visible.State> states) {
    List<Combination> extended = new ArrayList<>();
    for (Combination combination : partial) {
      for (Visible.State state : states) {
        long from = Math.max(combination.from, state.from());
        long until = Math.min(combination.until, state.until());
        if (from <= until) {
          List<Cell> cells = new ArrayList<>(combination.cells);
          Optional.ofNullable(state.cell()).ifPresent(cells::add);
          extended.add(new Combination(cells, from, until));
        }
      }
    }
    return extended;
  }

  /** False for a cell that is only covered, since a recheck entry covers nothing. */
  private static boolean decidesEntries(IndexFormat format, @Nullable Cell cell) {
    return cell != null
        && Stream.concat(format.keyColumns().stream(), format.index().condition().columns())
            .anyMatch(column -> RowValues.isCellOf(column, cell));
  }
}
