package dev.sidekey.server.upkeep;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.catalog.Setting;
import dev.sidekey.server.hbase.HostRegion;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.server.region.LiveIndex;
import dev.sidekey.server.region.RegionState;
import dev.sidekey.server.write.RowHistory;
import dev.sidekey.server.write.Writer;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.util.Bytes;

/** Raises the watermarks, beside writers. Indexes that stand at the same row share one pass. */
record Builder(IndexedRegion region, Writer writer) implements Chore {
  /** Less than this is not worth a file of its own. */
  private static final long FLUSH_BYTES = 1 << 20;

  @Override
  public long step(RegionState state) throws IOException {
    byte[] from =
        state.indexes().stream()
            .map(LiveIndex::watermark)
            .filter(Objects::nonNull)
            .min(Bytes.BYTES_COMPARATOR)
            .orElse(null);
    if (from == null
        || region.host().settings().isOn(Setting.BUILD_PAUSED)
        || region.getFileChanges().isAnyRunning()) {
      return IDLE;
    }
    List<LiveIndex> building =
        state.indexes().stream().filter(index -> Arrays.equals(index.watermark(), from)).toList();
    long mask = building.stream().mapToLong(LiveIndex::mask).sum();
    HostRegion host = region.host();
    Pace pace = Pace.startStep(host);
    // A write that began before the slot did adds a row that has no entries, and must be seen here.
    writer.drain();
    List<byte[]> rows;
    try (RowHistory history =
        new RowHistory(
            region.definitions(), family -> host.family(family).at(Long.MAX_VALUE, false))) {
      rows = history.firstRows(new ByteRange(from, host.keys().to()), mask, pace.stepRows() + 1);
    }
    // The header's write follows in the same log, and syncs this one.
    int rowCount =
        writer.writeFirstRows(
            Writer.Purpose.REINDEX,
            rows.subList(0, Math.min(rows.size(), pace.stepRows())),
            mask,
            Durability.ASYNC_WAL);
    byte[] watermark = rowCount < rows.size() ? rows.get(rowCount) : null;
    region.raiseWatermark(building, watermark, rowCount);
    region.metrics().rowsBuilt.increment(rowCount);
    if (watermark == null
        && region.indexFamily().memstoreBytes() > FLUSH_BYTES
        && region.host().isCompactionEnabled()) {
      region.indexFamily().flush();
    }
    return pace.restMillisAfter(rowCount);
  }
}
