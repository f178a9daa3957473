package dev.sidekey.server.write;

import dev.sidekey.server.hbase.Activity;
import dev.sidekey.server.hbase.InternalOperations;
import dev.sidekey.server.region.IndexedRegion;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hbase.wal.WALEdit;

/**
 * Keeps indexes right under row processors, which pass no mutation hook. The rows in a processor's
 * WAL edit are marked unsure before it is written, and indexed again afterwards. A processor that
 * logs nothing names no rows, so the indexes are rebuilt if it may have written any.
 */
public record RowProcessorIndexer(IndexedRegion region, Writer writer) {
  private static final Activity.Operation PROCESSOR = Activity.Operation.ROW_PROCESSOR;

  /** At the start of a region operation of any caller. */
  public void startOperation() throws IOException {
    if (InternalOperations.isRunning() || !PROCESSOR.isCallingHook()) {
      return;
    }
    endCurrent();
    region.sync();
    BooleanSupplier hasWrites = region.host().getInternalOperations().watchExternalWrites();
    region
        .getRowProcessors()
        .begin(PROCESSOR)
        .addEndAction(() -> {
          if (writer.getWrites().findCurrent(PROCESSOR) == null && hasWrites.getAsBoolean()) {
            region.invalidate(-1L);
          }
        });
  }

  /** Before any {@code edit} goes to the WAL. */
  public void markRows(WALEdit edit) throws IOException {
    Activity unlogged = region.getRowProcessors().findCurrent(PROCESSOR);
    if (unlogged == null || InternalOperations.isRunning() || !PROCESSOR.isCallingHook()) {
      return;
    }
    Activity write = writer.getWrites().begin(PROCESSOR);
    write.addEndAction(region::wakeUpkeep);
    unlogged.end();
    BatchChanges changes = new BatchChanges(region);
    changes.addTouchedRows(edit.getCells());
    writer.lockAndMark(write, changes.rows);
  }

  /** At the end of a region operation of any caller. */
  public void endOperation() {
    if (!InternalOperations.isRunning()
        && (region.getRowProcessors().findCurrent(PROCESSOR) != null
            || writer.getWrites().findCurrent(PROCESSOR) != null)
        && PROCESSOR.isCallingHook()) {
      endCurrent();
    }
  }

  private void endCurrent() {
    writer.getWrites().endCurrent(PROCESSOR);
    region.getRowProcessors().endCurrent(PROCESSOR);
  }
}
