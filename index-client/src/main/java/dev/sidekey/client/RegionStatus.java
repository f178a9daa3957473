package dev.sidekey.client;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One region of a table, and how far each index covers it.
 *
 * @param keys its stored row keys, in printable form
 * @param dataBytes in files and memory
 * @param indexBytes of all indexes together, in files and memory
 * @param rows {@link #NOT_COUNTED} unless asked for, by a caller who may read them all
 * @param rowsEstimated whether they were too many to count exactly
 */
public record RegionStatus(
    String encodedName,
    String keys,
    String server,
    long dataBytes,
    long indexBytes,
    long rows,
    boolean rowsEstimated,
    List<IndexState> indexes) {
  public static final long NOT_COUNTED = -1;

  /**
   * One index in one region.
   *
   * @param rowsBuilt the rows that the builder has indexed so far
   * @param unsureRows rows that queries must recheck, because HBase may change them with no write
   * @param paused whether it is not built, and the table's builds are paused
   * @param problem why the servers do not keep it; null if they do
   */
  public record IndexState(
      String index,
      boolean built,
      long rowsBuilt,
      long unsureRows,
      boolean paused,
      @Nullable String problem) {}

  public boolean hasBuilt(String index) {
    return indexes.stream().anyMatch(state -> state.index.equals(index) && state.built);
  }
}
