package dev.sidekey.server.entry;

import dev.sidekey.shaded.guava.math.LongMath;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * HBase's rules for which version of a column is seen, and ours for when that is sure to last.
 *
 * <p>It is not sure in three cases. A marker hides a put that arrived after it, and a compaction
 * may drop the marker first. Hidden or expired versions above the visible one may count against the
 * family's limit in a compaction that lacks their markers. Or an older version outlives the visible
 * one's own TTL.
 *
 * @param keptVersions how many versions a flush or compaction is sure to keep
 * @param ttlMillis the greatest long if the newest version never expires by the family's TTL
 * @param labelled whether a marker may fail to hide a cell: under visibility labels, or where a
 *     compaction may drop the marker and keep the cell
 */
public record VersionRules(int keptVersions, long ttlMillis, boolean labelled) {
  private static final long NONE = Long.MIN_VALUE;

  public static VersionRules of(ColumnFamilyDescriptor family, boolean labelled) {
    if (family.getTimeToLive() == HConstants.FOREVER || family.getTimeToLive() == -1) {
      return new VersionRules(family.getMaxVersions(), Long.MAX_VALUE, labelled);
    }
    return family.getMinVersions() > 0
        ? new VersionRules(family.getMinVersions(), Long.MAX_VALUE, labelled)
        : new VersionRules(family.getMaxVersions(), family.getTimeToLive() * 1000L, labelled);
  }

  /**
   * Sorts {@code versions}, in which later writes must come first among equals, and judges them.
   */
  public Visible visible(List<Version> versions, long now) {
    versions.sort(Version.NEWEST_FIRST);
    Markers markers = new Markers();
    Version top = null;
    Version lastExpired = null;
    int passed = 0;
    boolean sure = true;
    boolean isOutlived = false;
    for (Version version : versions) {
      if (!version.isPut()) {
        markers.add(version);
      } else if (top != null) {
        isOutlived |= expiry(version) > expiry(top) && !isDeletedForGood(version, markers);
      } else if (expiry(version) < now) {
        passed++;
        lastExpired = version;
      } else if (markers.hiding(version) != NONE) {
        // Past the limit a compaction skips the rest of the column, its markers included.
        boolean markerStays = passed <= keptVersions || isDeletedForGood(version, markers);
        sure &= markers.hiding(version) >= version.sequence() && markerStays && !labelled;
        passed += markers.rangeDeleted == NONE ? 1 : 0;
      } else {
        top = version;
        // Of two puts with one timestamp HBase may keep only the later, whatever the family's
        // limit.
        sure &=
            passed < keptVersions
                && (lastExpired == null || lastExpired.timestamp() != version.timestamp());
      }
    }
    long until = top == null ? Long.MAX_VALUE : expiry(top);
    Cell cell = top == null ? null : top.cell();
    if (sure && !isOutlived) {
      return new Visible(cell, until, true, List.of());
    }
    // If an expiry is the only threat, nothing else shows before it.
    long from = sure && !labelled ? until + 1 : 0;
    return new Visible(cell, until, false, findAlternatives(versions, top, from, now));
  }

  /** What the column could show from {@code from} on, other than {@code top}. */
  @SuppressWarnings("ReferenceEquality") // cells are equal whatever their values are
  private List<Visible.State> findAlternatives(
      List<Version> sorted, @Nullable Version top, long from, long now) {
    List<Visible.State> alternatives = new ArrayList<>();
    alternatives.add(new Visible.State(null, from, Long.MAX_VALUE));
    Markers markers = new Markers();
    for (Version version : sorted) {
      if (!version.isPut()) {
        markers.add(version);
      } else if (version != top
          && expiry(version) >= Math.max(from, now)
          && !isDeletedForGood(version, markers)) {
        alternatives.add(new Visible.State(version.cell(), from, expiry(version)));
      }
    }
    return alternatives;
  }

  /** A compaction that drops a family marker has every earlier put that it hides in its input. */
  private boolean isDeletedForGood(Version put, Markers markers) {
    return markers.familyDeleted >= put.sequence() && !labelled;
  }

  private long expiry(Version put) {
    return Math.min(put.ownExpiry(), LongMath.saturatedAdd(put.timestamp(), ttlMillis));
  }

  /** The latest sequence ids among the markers met so far, going from new timestamps to old. */
  private static final class Markers {
    long familyDeleted = NONE;
    long rangeDeleted = NONE;
    long versionDeleted = NONE;
    long versionTimestamp;

    void add(Version marker) {
      if (marker.hidesOneVersion()) {
        versionDeleted =
            Math.max(
                marker.sequence(), marker.timestamp() == versionTimestamp ? versionDeleted : NONE);
        versionTimestamp = marker.timestamp();
      } else {
        rangeDeleted = Math.max(rangeDeleted, marker.sequence());
        familyDeleted =
            Math.max(
                familyDeleted, Version.isFamilyMarker(marker.cell()) ? marker.sequence() : NONE);
      }
    }

    long hiding(Version put) {
      return Math.max(rangeDeleted, put.timestamp() == versionTimestamp ? versionDeleted : NONE);
    }
  }
}
