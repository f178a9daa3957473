package dev.sidekey.client;

import dev.sidekey.client.rpc.Tally;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How a query is answered.
 *
 * @param plans each different plan that some region chose
 * @param cost null unless the query was run
 */
public record Explanation(List<String> plans, @Nullable Cost cost) {
  /**
   * The work that a query took.
   *
   * @param rowsFetched rows read by key
   * @param rowsScanned rows read in sequence, for want of an index
   * @param rowsReturned for a count, the rows counted
   */
  public record Cost(
      long calls, long entriesRead, long rowsFetched, long rowsScanned, long rowsReturned) {}

  static Explanation of(Tally tally, long rowsReturned) {
    return new Explanation(
        tally.plans(),
        new Cost(
            tally.calls(),
            tally.entriesRead(),
            tally.rowsFetched(),
            tally.rowsScanned(),
            rowsReturned));
  }

  @Override
  public String toString() {
    String text = plans.stream().map(plan -> "plan: " + plan).collect(Collectors.joining("\n"));
    return cost == null
        ? text
        : text
            + "\ncalls: "
            + cost.calls
            + "\nentries read: "
            + cost.entriesRead
            + "\nrows fetched: "
            + cost.rowsFetched
            + "\nrows scanned: "
            + cost.rowsScanned
            + "\nrows returned: "
            + cost.rowsReturned;
  }
}
