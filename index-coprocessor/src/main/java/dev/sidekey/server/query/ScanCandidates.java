package dev.sidekey.server.query;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.schema.Condition;
import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.entry.IndexFormat;
import dev.sidekey.server.hbase.Internals;
import dev.sidekey.server.plan.Access;
import dev.sidekey.server.plan.Chooser;
import dev.sidekey.server.plan.Planner;
import dev.sidekey.server.region.IndexedRegion;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows that may meet a condition for one plain scan, at the read point of that scan. A missing
 * value in the condition stands for a cell that does not decode.
 */
public final class ScanCandidates {
  private final RegionView view;
  private final Access.Choice options;
  private final long createdMillis = Internals.now();
  private final long compactionCount;

  private ScanCandidates(RegionView view, Access.Choice options) {
    this.view = view;
    this.options = options;
    this.compactionCount = view.region.getCompactionCount().get();
  }

  /** Call it before the scanner opens. Null if no built index serves {@code condition}. */
  public static @Nullable ScanCandidates plan(IndexedRegion region, Condition condition)
      throws IOException {
    RegionView view = new RegionView(region);
    Map<Integer, IndexFormat> built = new LinkedHashMap<>();
    for (int i = 0; view.state.holdsEntries() && i < view.state.indexes().size(); i++) {
      if (view.index(i).isBuilt()) {
        built.put(i, view.index(i).format());
      }
    }
    Access.Choice options = built.isEmpty() ? null : new Planner(built, true).options(condition);
    return options == null ? null : new ScanCandidates(view, options);
  }

  /** Call it once the scanner has opened at {@code readPoint}, and before the methods below. */
  public void pinTo(long readPoint) {
    view.pinTo(readPoint, createdMillis);
  }

  /** Whether memory alone shows that no row matches. */
  public boolean isEmpty() throws IOException {
    boolean isEmpty = view.rulesOut(options);
    view.validate();
    return isEmpty;
  }

  /** The sorted candidates in {@code keys}; null if that takes {@code limit} entries or more. */
  public @Nullable List<byte[]> find(ByteRange keys, int limit) throws IOException {
    try (view) {
      List<byte[]> rows = collect(keys, limit);
      view.validate();
      // A compaction drops the entries that have expired, and the scanner may still see their rows.
      return view.region.getCompactionCount().get() == compactionCount ? rows : null;
    }
  }

  private @Nullable List<byte[]> collect(ByteRange keys, int limit) throws IOException {
    // A lookup with more entries than the limit counts as too large for any purpose.
    Chooser chooser =
        new Chooser((lookup, cap) -> {
          long count = view.count(lookup, Math.min(cap, limit));
          return count < limit ? count : cap;
        });
    Access access = chooser.choose(options, lookup -> false);
    if (chooser.count(access, limit) >= limit) {
      return null;
    }
    List<byte[]> rows = new ArrayList<>();
    Candidates candidates = Candidates.of(view, access, keys, limit, () -> {});
    for (Entry entry = candidates.atLeast(keys.from());
        entry != null;
        entry = candidates.atLeast(ByteRange.justAfter(entry.row()))) {
      if (rows.size() == limit) {
        return null;
      }
      rows.add(entry.row());
    }
    return rows;
  }
}
