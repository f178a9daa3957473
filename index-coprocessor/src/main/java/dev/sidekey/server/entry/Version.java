package dev.sidekey.server.entry;

import java.util.Comparator;
import org.apache.hadoop.hbase.Cell;

/**
 * A put or a delete marker that bears on one column.
 *
 * @param sequence the order of arrival; {@link #PENDING} for a cell that is being written
 * @param ownExpiry by the cell's own TTL
 */
public record Version(Cell cell, long sequence, long ownExpiry) {
  public static final long PENDING = Long.MAX_VALUE;

  /** HBase's order within a column, except that a stable sort must keep later writes first. */
  static final Comparator<Version> NEWEST_FIRST =
      (a, b) ->
          a.timestamp() != b.timestamp()
              ? Long.compare(b.timestamp(), a.timestamp())
              : a.isPut() != b.isPut()
                  ? Boolean.compare(a.isPut(), b.isPut())
                  : Long.compare(b.sequence, a.sequence);

  public long timestamp() {
    return cell.getTimestamp();
  }

  public boolean isPut() {
    return cell.getType() == Cell.Type.Put;
  }

  public boolean hasOwnTtl() {
    return ownExpiry != Long.MAX_VALUE;
  }

  /** Whether it hides one timestamp only, and so may uncover older versions. */
  public boolean hidesOneVersion() {
    return cell.getType() == Cell.Type.Delete || cell.getType() == Cell.Type.DeleteFamilyVersion;
  }

  public static boolean isFamilyMarker(Cell cell) {
    return cell.getType() == Cell.Type.DeleteFamily
        || cell.getType() == Cell.Type.DeleteFamilyVersion;
  }
}
