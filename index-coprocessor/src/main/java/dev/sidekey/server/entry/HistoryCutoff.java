package dev.sidekey.server.entry;

import java.util.List;

/**
 * Decides how many of a column's stored versions, from the newest, {@link VersionRules#visible}
 * needs before and after a write. The cost of a write then does not grow with the row's history.
 */
public final class HistoryCutoff {
  /** How many versions are read once the value before the write is known. */
  public static final int MAX_HIDDEN_VERSIONS = 64;

  private static final long NONE = Long.MIN_VALUE;

  private final Before before;
  private final boolean labelled;
  private final long now;
  private final Timestamps stored = new Timestamps();
  private final Timestamps pending = new Timestamps();

  private boolean hasOldValue;
  private int hiddenCount;

  /** What is known of the column before the write. */
  public enum Before {
    SURE,
    UNKNOWN,
    /** Its value does not matter, since the row's mark or recheck list names all its entries. */
    UNNEEDED
  }

  /** The greatest timestamps among some versions, by kind. */
  private static final class Timestamps {
    long anyMarker = NONE;
    long versionMarker = NONE;
    long rangeMarker = NONE;
    long familyMarker = NONE;
    long lastingPut = NONE;
    boolean hasOwnTtl;

    void add(Version version) {
      long timestamp = version.timestamp();
      if (version.isPut()) {
        hasOwnTtl |= version.hasOwnTtl();
        lastingPut = Math.max(lastingPut, version.hasOwnTtl() ? NONE : timestamp);
        return;
      }
      anyMarker = Math.max(anyMarker, timestamp);
      if (version.hidesOneVersion()) {
        versionMarker = Math.max(versionMarker, timestamp);
      } else {
        rangeMarker = Math.max(rangeMarker, timestamp);
        familyMarker =
            Math.max(familyMarker, Version.isFamilyMarker(version.cell()) ? timestamp : NONE);
      }
    }
  }

  /**
   * @param familyMarkers those stored in the row
   * @param pendingVersions those being written
   */
  public HistoryCutoff(
      VersionRules rules,
      List<Version> familyMarkers,
      List<Version> pendingVersions,
      Before before,
      long now) {
    this.before = before;
    this.hasOldValue = before == Before.UNNEEDED;
    this.labelled = rules.labelled();
    this.now = now;
    familyMarkers.forEach(stored::add);
    pendingVersions.forEach(pending::add);
  }

  /** Takes the next stored version, and says whether the ones below it can be left unread. */
  public boolean isLastNeeded(Version version) {
    stored.add(version);
    boolean isHidden = version.timestamp() <= stored.rangeMarker;
    boolean isUncovered = version.isPut() && version.timestamp() > stored.anyMarker;
    hasOldValue |= isHidden || (isUncovered && version.ownExpiry() >= now);
    hiddenCount += hasOldValue ? 1 : 0;
    if (hasGivenUp()) {
      return true;
    }
    if (pending.versionMarker != NONE || (labelled && pending.anyMarker != NONE)) {
      return false;
    }
    if (isUncovered) {
      // It is visible or has expired. In a sure column, nothing outlives the visible version.
      return !version.hasOwnTtl() || (before == Before.SURE && version.ownExpiry() >= now);
    }
    return !labelled && ((hasOldValue && isOverwritten()) || (isHidden && staysHidden(version)));
  }

  private boolean isOverwritten() {
    return pending.lastingPut > Math.max(stored.anyMarker, pending.anyMarker);
  }

  /** Whether versions that matter may be unread, so that the column must count as unsure. */
  public boolean hasGivenUp() {
    return hiddenCount > MAX_HIDDEN_VERSIONS;
  }

  /** Whether the versions from {@code version} down, which are all hidden, can never show. */
  private boolean staysHidden(Version version) {
    long timestamp = version.timestamp();
    // Under a put that expires, a compaction may have dropped the marker of a column.
    boolean hasOwnTtl = stored.hasOwnTtl || pending.hasOwnTtl;
    boolean wereHiddenForGood = before == Before.SURE && !hasOwnTtl;
    boolean areDeletedAgain =
        timestamp <= pending.familyMarker
            || (timestamp <= pending.rangeMarker && version.isPut() && !hasOwnTtl);

    return wereHiddenForGood || areDeletedAgain;
  }
}
