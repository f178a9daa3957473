package dev.sidekey.bench.orders;

import java.util.Arrays;
import java.util.List;

/**
 * A query of the race, with its answer.
 *
 * @param value the reference, customer or city that it asks for
 * @param from the least amount that it asks for; {@code to} is past the greatest
 * @param keys of the matching orders; none for a count
 * @param digest the count, or the sum of {@link Kind#digest} over the matching orders
 */
public record Question(
    Kind kind, String value, long from, long to, List<byte[]> keys, long digest) {
  public static final int TOP_ROWS = 20;

  /** The race's queries. */
  public enum Kind {
    REF("rows-1"),
    CUSTOMER("rows-10"),
    CITY("rows-1000"),
    TOP("top-20"),
    COUNT("count"),
    CITY_AND_AMOUNT("and");

    private final String workload;

    Kind(String workload) {
      this.workload = workload;
    }

    public String workload() {
      return workload;
    }

    /** Systems break ties differently, so the first of a range are judged by their amounts. */
    public long digest(FoundRow row) throws Exception {
      return 1 + (this == TOP ? row.amount() : Integer.toUnsignedLong(Arrays.hashCode(row.key())));
    }
  }
}
