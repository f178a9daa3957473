package dev.sidekey.client;

import dev.sidekey.schema.Column;
import java.util.List;

/**
 * What creating an index would do.
 *
 * @param attaches whether Sidekey would first be attached to the table
 * @param regions how many regions would reopen, and then build the index
 * @param samples one for each of the index's columns; none if the rows were not, or may not be,
 *     read
 */
public record IndexPlan(boolean attaches, int regions, List<Sample> samples) {
  /** Of so many sampled {@code values} of a column, so many are {@code fitting} its type. */
  public record Sample(Column<?> column, int values, int fitting) {}
}
