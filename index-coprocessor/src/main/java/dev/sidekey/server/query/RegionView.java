package dev.sidekey.server.query;

import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.hbase.Internals;
import dev.sidekey.server.hbase.Snapshot;
import dev.sidekey.server.plan.Access;
import dev.sidekey.server.plan.Lookup;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.server.region.LiveIndex;
import dev.sidekey.server.region.RegionState;
import dev.sidekey.server.store.IndexCursor;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.jspecify.annotations.Nullable;

/** A region's indexes at one snapshot. Nothing is opened until something has to be read. */
final class RegionView implements Closeable {
  private static final long ROW_PROCESSOR_TIMEOUT_MILLIS = 10_000;

  final IndexedRegion region;
  final RegionState state;

  private final long loadsAdmitted;
  private final long[] unmarkedAt;
  private final List<@Nullable Predicate<byte[]>> valueTests = new ArrayList<>();
  private final @Nullable IndexCursor[] cursors;
  private @Nullable Snapshot snapshot;
  private OptionalLong pinnedReadPoint = OptionalLong.empty();
  private long earliest;
  private long now;

  RegionView(IndexedRegion region) throws IOException {
    this.region = region;
    this.loadsAdmitted = region.getFileChanges().admitted();
    // Before the snapshot, which then has all that the watermarks promise.
    this.state = region.state();
    this.unmarkedAt = new long[state.indexes().size()];
    for (int place = 0; place < unmarkedAt.length; place++) {
      unmarkedAt[place] = index(place).hints().getMarks().getEmptyAt();
      valueTests.add(index(place).hints().values().test());
    }
    this.cursors = new IndexCursor[unmarkedAt.length];
  }

  LiveIndex index(int place) {
    return state.indexes().get(place);
  }

  /**
   * Makes the view that of a scanner which opened after this view was created, at {@code readPoint}
   * and not before {@code earliestMillis}. While the scanner is open, the view can be closed and
   * used again.
   */
  void pinTo(long readPoint, long earliestMillis) {
    pinnedReadPoint = OptionalLong.of(readPoint);
    earliest = earliestMillis;
    now = Internals.now();
  }

  Snapshot snapshot() throws IOException {
    if (snapshot == null) {
      snapshot = region.host().snapshot(pinnedReadPoint);
      if (pinnedReadPoint.isEmpty()) {
        now = Internals.now();
        earliest = now;
      }
    }
    return snapshot;
  }

  /** Whether {@code entry} holds at a time no earlier than any write that the snapshot has. */
  boolean holds(Entry entry) {
    return entry.holdsBetween(earliest, now);
  }

  /** An index's one cursor, which each use must seek first. */
  IndexCursor cursor(int place) throws IOException {
    IndexCursor cursor = cursors[place];
    if (cursor == null) {
      cursor = index(place).slot().open(region.indexFamily().at(snapshot().readPoint(), true));
      cursors[place] = cursor;
    }
    return cursor;
  }

  boolean mayHaveMarks(int place) throws IOException {
    snapshot();
    return index(place).hints().getMarks().mayExistSince(unmarkedAt[place]);
  }

  /** Whether memory alone shows that there is no candidate. */
  boolean rulesOut(Access access) {
    if (access instanceof Lookup lookup) {
      return rulesOut(lookup);
    }
    if (access instanceof Access.Union union) {
      return union.parts().stream().allMatch(this::rulesOut);
    }
    for (Access option : ((Access.Choice) access).options()) {
      if (rulesOut(option)) {
        return true;
      }
    }
    return false;
  }

  private boolean rulesOut(Lookup lookup) {
    LiveIndex index = index(lookup.place());
    if (lookup.pointColumns() == 0 || !index.isBuilt()) {
      return false;
    }
    Predicate<byte[]> mayHave = valueTests.get(lookup.place());
    if (mayHave == null) {
      if (index.hints().values().noteLookup()) {
        region.wakeUpkeep();
      }
      return false;
    }
    for (Lookup.Span span : lookup.spans()) {
      if (mayHave.test(index.format().firstComponent(span.prefix()))) {
        return false;
      }
    }
    return index.hints().values().isCurrent(mayHave)
        && !index.hints().getMarks().mayExistSince(unmarkedAt[lookup.place()]);
  }

  /** A lookup's spans, less those of a list of values that memory shows to be empty. */
  List<Lookup.Span> spans(Lookup lookup) throws IOException {
    Predicate<byte[]> mayHave = valueTests.get(lookup.place());
    if (mayHave == null || lookup.pointColumns() == 0 || lookup.spans().size() == 1) {
      return lookup.spans();
    }
    // A filter that was current both before and after the snapshot has all of its values.
    snapshot();
    return index(lookup.place()).hints().values().isCurrent(mayHave)
        ? lookup.spans().stream()
            .filter(span -> mayHave.test(lookup.format().firstComponent(span.prefix())))
            .toList()
        : lookup.spans();
  }

  /** How many entries a lookup has; about {@code cap} at most. */
  long count(Lookup lookup, long cap) throws IOException {
    long count = 0;
    for (Lookup.Span span : spans(lookup)) {
      if (count < cap) {
        count += cursor(lookup.place()).count(span.values(), cap - count, entry -> true);
      }
    }
    return count;
  }

  /** The indexes that a plan reads, by place. */
  static int[] placesOf(Access access) {
    return access instanceof Lookup lookup
        ? new int[] {lookup.place()}
        : access.lookups().mapToInt(Lookup::place).distinct().toArray();
  }

  long entriesRead() {
    long read = 0;
    for (IndexCursor cursor : cursors) {
      read += cursor == null ? 0 : cursor.entriesRead();
    }
    return read;
  }

  /** Throws if what was read may be out of step with the data. The client then asks again. */
  void validate() throws IOException {
    region.getRowProcessors().awaitOthers(ROW_PROCESSOR_TIMEOUT_MILLIS);
    RegionState current = region.state();
    boolean valid =
        region.host().isAvailable() && region.getFileChanges().admitted() == loadsAdmitted;
    for (LiveIndex index : state.indexes()) {
      valid &= current.isCurrent(index);
    }
    if (!valid) {
      throw new NotServingRegionException(region.host() + " changed during the query");
    }
  }

  @Override
  public void close() throws IOException {
    for (IndexCursor cursor : cursors) {
      if (cursor != null) {
        cursor.close();
      }
    }
    Arrays.fill(cursors, null);
    Snapshot open = snapshot;
    snapshot = null;
    if (open != null) {
      open.close();
    }
  }
}
