package dev.sidekey.server.entry;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.jspecify.annotations.Nullable;

/**
 * What a reader sees of one column.
 *
 * @param cell null if there is none
 * @param until the last millisecond in which it is seen; after that the column is missing
 * @param sure false if a flush, a compaction or an expiry could show something else, with no write
 * @param alternatives if it is not sure, all else that the column could show; empty if unknown
 */
public record Visible(@Nullable Cell cell, long until, boolean sure, List<State> alternatives) {
  public static final Visible NOTHING = new Visible(null, Long.MAX_VALUE, true, List.of());

  /** A cell, or with null its absence, that may show from {@code from} until {@code until}. */
  public record State(@Nullable Cell cell, long from, long until) {}

  public static boolean areSure(List<Visible> columns) {
    for (Visible column : columns) {
      if (!column.sure) {
        return false;
      }
    }
    return true;
  }

  /** The same, with alternatives that are too many to list. */
  public Visible withUnknownAlternatives() {
    return new Visible(cell, until, false, List.of());
  }

  /** All that the column can show with no further write; null if that is unknown. */
  @Nullable List<State> findStates() {
    if (!sure && alternatives.isEmpty()) {
      return null;
    }
    List<State> states = new ArrayList<>(alternatives);
    states.add(new State(cell, 0, until));
    if (sure && until < Long.MAX_VALUE) {
      states.add(new State(null, until + 1, Long.MAX_VALUE));
    }
    return states;
  }
}
