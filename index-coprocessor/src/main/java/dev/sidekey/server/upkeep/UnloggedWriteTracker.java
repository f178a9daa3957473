package dev.sidekey.server.upkeep;

import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.server.region.RegionState;
import dev.sidekey.server.write.Writer;
import java.io.IOException;
import java.util.OptionalLong;

/** Finds out when writes that skipped the WAL are in files, so that a crash costs no rebuild. */
final class UnloggedWriteTracker implements Chore {
  private final IndexedRegion region;
  private final Writer writer;
  private long batchNumber;
  private long sequenceId;

  UnloggedWriteTracker(IndexedRegion region, Writer writer) {
    this.region = region;
    this.writer = writer;
  }

  @Override
  public long step(RegionState state) throws IOException {
    OptionalLong unflushed = region.host().custody().findUnflushedBatch();
    if (unflushed.isEmpty()) {
      return IDLE;
    }
    if (unflushed.getAsLong() != batchNumber) {
      sequenceId = writer.drain();
      batchNumber = unflushed.getAsLong();
    }
    if (region.indexFamily().hasFlushed(sequenceId)
        && region.definitions().families().stream()
            .allMatch(family -> region.host().family(family.name()).hasFlushed(sequenceId))) {
      region.host().custody().noteFlushed(batchNumber);
    }
    return IDLE;
  }
}
