package dev.sidekey.client;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * What comparing an index with its table found.
 *
 * @param counts how many findings there are of each kind
 * @param examples the first of them
 */
public record Verification(
    String index,
    long rowsChecked,
    long entriesChecked,
    Map<Kind, Long> counts,
    List<Finding> examples) {
  /** What can be amiss. */
  public enum Kind {
    /** A row lacks its entry. */
    MISSING,
    /** An entry stands for a value that its row does not have. */
    STALE,
    /** Stored entries cannot be read. The key is where the region's range starts. */
    DAMAGED,
    /**
     * A cell is not of its column's type. The index is right, and repair cannot change the cell.
     */
    UNDECODABLE
  }

  /** One thing amiss, and the application's key of the row concerned. */
  public record Finding(Kind kind, byte[] row) {
    @Override
    public String toString() {
      return kind.name().toLowerCase(Locale.ROOT) + " " + Bytes.toStringBinary(row);
    }
  }

  public long count(Kind kind) {
    return counts.getOrDefault(kind, 0L);
  }

  /** Whether the index agrees with the table; some cells may still be undecodable. */
  public boolean isConsistent() {
    return count(Kind.MISSING) + count(Kind.STALE) + count(Kind.DAMAGED) == 0;
  }
}
