package dev.sidekey.server.upkeep;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.hbase.Snapshot;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.server.region.LiveIndex;
import dev.sidekey.server.region.RegionState;
import dev.sidekey.server.store.IndexCursor;
import dev.sidekey.server.write.Writer;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Fills the {@link ValueFilter}s that queries have asked for: one pass to count, and one to add.
 */
final class FilterFiller implements Chore {
  private static final int STEP_VALUES = 20_000;

  private final IndexedRegion region;
  private final Writer writer;
  private @Nullable LiveIndex index;
  private @Nullable Runnable complete;
  private byte[] position = IndexCursor.ALL_VALUES.from();
  private long counted;

  FilterFiller(IndexedRegion region, Writer writer) {
    this.region = region;
    this.writer = writer;
  }

  @Override
  public long step(RegionState state) throws IOException {
    if (index == null || !state.isCurrent(index)) {
      index =
          state.indexes().stream()
              .filter(live -> live.isBuilt() && live.hints().values().isWanted())
              .findFirst()
              .orElse(null);
      complete = null;
      position = IndexCursor.ALL_VALUES.from();
      counted = 0;
    }
    if (index == null) {
      return IDLE;
    }
    if (!readSome(index)) {
      position = IndexCursor.ALL_VALUES.from();
      if (complete != null) {
        complete.run();
        index = null;
      } else {
        complete = index.hints().values().begin(counted);
        index = complete == null ? null : index;
      }
    }
    return 0;
  }

  /** Visits one entry for each of the next first-column values, and says whether more follow. */
  private boolean readSome(LiveIndex live) throws IOException {
    writer.drain();
    // At a snapshot: a removal that is not yet visible must not keep a value out of the filter.
    try (Snapshot snapshot = region.host().snapshot();
        IndexCursor entries =
            live.slot().open(region.indexFamily().at(snapshot.readPoint(), false))) {
      entries.seek(new ByteRange(position, IndexCursor.ALL_VALUES.to()));
      for (int values = 0; values < STEP_VALUES; values++) {
        Entry entry = entries.next();
        if (entry != null && Arrays.compareUnsigned(entry.values(), position) < 0) {
          entries.seek(new ByteRange(position, IndexCursor.ALL_VALUES.to()));
          entry = entries.next();
        }
        if (entry == null) {
          return false;
        }
        counted++;
        live.hints().values().add(entry, live.format());
        position = ByteRange.afterPrefix(live.format().firstComponent(entry.values()));
      }
      return true;
    } catch (RefusedException damaged) {
      region.reportDamage(live);
      throw damaged;
    }
  }
}
