package dev.sidekey.wire;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.KeyLayout;
import java.util.ArrayList;
import java.util.List;

/**
 * The stored keys that a condition's tests of the row key leave.
 *
 * @param rows holds every row that may match
 */
public record KeyScope(ByteRanges rows) {
  public static final KeyScope ALL = new KeyScope(ByteRanges.ALL);

  /** A region is planned anew for each range that it is asked for, so many are not worth it. */
  private static final int MAX_ASKED_RANGES = 16;

  public static KeyScope of(Condition condition, KeyLayout layout) {
    ByteRanges keys = applicationKeys(condition);
    return keys.equals(ByteRanges.ALL) ? ALL : new KeyScope(layout.storedRanges(keys));
  }

  /** Whether some layout would narrow it. */
  public static boolean isNarrowedBy(Condition condition) {
    return !applicationKeys(condition).equals(ByteRanges.ALL);
  }

  public boolean isNarrow() {
    return !rows.equals(ByteRanges.ALL);
  }

  /** The keys that are worth asking servers for. */
  public ByteRanges toAsk() {
    return rows.list().size() <= MAX_ASKED_RANGES ? rows : ByteRanges.ALL;
  }

  /** Those of its keys that lie in {@code range}. */
  public List<ByteRange> within(ByteRange range) {
    return rows.within(range);
  }

  private static ByteRanges applicationKeys(Condition condition) {
    if (condition instanceof Condition.Match match && match.column().isKey()) {
      return match.values();
    }
    if (condition instanceof Condition.Leaf) {
      return ByteRanges.ALL;
    }
    if (condition instanceof Condition.Any any) {
      List<ByteRange> options = new ArrayList<>();
      any.parts().forEach(part -> options.addAll(applicationKeys(part).list()));
      return ByteRanges.of(options);
    }
    ByteRanges keys = ByteRanges.ALL;
    for (Condition conjunct : condition.conjuncts()) {
      keys = keys.intersect(applicationKeys(conjunct));
    }
    return keys;
  }
}
