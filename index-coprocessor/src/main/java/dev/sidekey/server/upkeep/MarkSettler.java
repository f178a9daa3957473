package dev.sidekey.server.upkeep;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.hbase.Family;
import dev.sidekey.server.hbase.Snapshot;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.server.region.LiveIndex;
import dev.sidekey.server.region.RegionState;
import dev.sidekey.server.region.UnsureRows;
import dev.sidekey.server.store.IndexCursor;
import dev.sidekey.server.write.Writer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hbase.client.Durability;

/**
 * Goes over the marked rows, or over those with recheck entries, and indexes the ones that a flush,
 * a compaction or time has settled.
 */
final class MarkSettler implements Chore {
  /** Recheck entries cost queries little, so going over them gets this fraction of the time. */
  private static final int RECHECK_DELAY_FACTOR = 1000;

  /** The same after a flush or a compaction of the data, which settles most of them. */
  private static final int RECHECK_DELAY_FACTOR_AFTER_REWRITE = 20;

  private final IndexedRegion region;
  private final Writer writer;
  private final boolean settlesMarks;

  /** For each slot in the midst of a pass, the row to go on from. */
  private final Map<Integer, byte[]> positions = new HashMap<>();

  private long passNanos;
  private long passEndNanos = System.nanoTime();
  private long dataFileBytes;

  MarkSettler(IndexedRegion region, Writer writer, boolean settlesMarks) {
    this.region = region;
    this.writer = writer;
    this.settlesMarks = settlesMarks;
  }

  @Override
  public long step(RegionState state) throws IOException {
    positions
        .keySet()
        .retainAll(state.indexes().stream().map(index -> index.slot().number()).toList());
    boolean starting = positions.isEmpty();
    if (region.getFileChanges().isAnyRunning() || (starting && !tryToStartPass())) {
      return IDLE;
    }
    Pace pace = Pace.startStep(region.host());
    int rowCount = 0;
    for (LiveIndex index : state.indexes()) {
      UnsureRows rows = settlesMarks ? index.hints().getMarks() : index.hints().getRecheckLists();
      if (rows.mayExist() && (starting || positions.containsKey(index.slot().number()))) {
        rowCount += settle(index, rows, pace.stepRows());
      }
    }
    passEndNanos = System.nanoTime();
    passNanos += rowCount == 0 ? 0 : passEndNanos - pace.startNanos();
    return positions.isEmpty() ? IDLE : pace.restMillisAfter(rowCount);
  }

  private boolean tryToStartPass() {
    long fileBytes = region.host().dataFamilies().stream().mapToLong(Family::fileBytes).sum();
    long delayFactor =
        fileBytes == dataFileBytes ? RECHECK_DELAY_FACTOR : RECHECK_DELAY_FACTOR_AFTER_REWRITE;
    if (!settlesMarks && System.nanoTime() - passEndNanos < delayFactor * passNanos) {
      return false;
    }
    dataFileBytes = fileBytes;
    passNanos = 0;
    return true;
  }

  private int settle(LiveIndex index, UnsureRows unsure, int count) throws IOException {
    byte[] from = Objects.requireNonNullElse(positions.remove(index.slot().number()), Entry.PLAIN);
    List<byte[]> rows = readRows(index, unsure, from, count + 1);
    if (rows.size() > count) {
      positions.put(index.slot().number(), rows.remove(count));
    }
    writer.write(Writer.Purpose.REINDEX, rows, index.mask(), Durability.ASYNC_WAL);
    if (!positions.containsKey(index.slot().number())) {
      long writeCount = unsure.getWriteCount();
      writer.drain();
      long leftCount = region.countRows(index, unsure);
      unsure.noteCounted(leftCount, writeCount);
      if (leftCount > 0 && !index.allowsRechecks()) {
        region.allowRechecks(index);
        region.wakeUpkeep();
      }
    }
    return rows.size();
  }

  private List<byte[]> readRows(LiveIndex index, UnsureRows unsure, byte[] from, int count)
      throws IOException {
    List<byte[]> rows = new ArrayList<>();
    try (Snapshot snapshot = region.host().snapshot();
        IndexCursor entries =
            index.slot().open(region.indexFamily().at(snapshot.readPoint(), true))) {
      entries.seek(ByteRange.only(unsure.getValues()), from);
      for (Entry entry = entries.next();
          entry != null && rows.size() < count;
          entry = entries.next()) {
        rows.add(entry.row());
      }
    } catch (RefusedException damaged) {
      region.reportDamage(index);
      throw damaged;
    }
    return rows;
  }
}
