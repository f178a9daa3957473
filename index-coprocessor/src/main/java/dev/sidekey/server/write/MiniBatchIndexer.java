package dev.sidekey.server.write;

import static java.util.Objects.requireNonNull;

import dev.sidekey.catalog.Setting;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.server.hbase.Activity;
import dev.sidekey.server.hbase.Internals;
import dev.sidekey.server.hbase.MiniBatches;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.server.store.Keyspace;
import dev.sidekey.shaded.guava.base.Suppliers;
import dev.sidekey.shaded.guava.collect.MapMaker;
import dev.sidekey.shaded.guava.collect.ObjectArrays;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.regionserver.Region;
import org.jspecify.annotations.Nullable;

/**
 * Adds index cells to HBase's mini-batches, so that they share the data's WAL edit and become
 * visible with it. It keeps nothing per thread, since other observers may write from their hooks.
 */
public final class MiniBatchIndexer {
  private static final long FLUSH_TIMEOUT_MILLIS = 30_000;

  private final IndexedRegion region;
  private final Writer writer;
  private final boolean tableSkipsWal;
  private final Supplier<MiniBatchSizer> sizer;
  private final Map<MiniBatchOperationInProgress<Mutation>, Activity> writes =
      new ConcurrentHashMap<>();

  /** The cells that increments and appends have computed; the mutations hold only differences. */
  private final Map<Mutation, Map<ByteBuffer, List<Cell>>> results =
      new MapMaker().weakKeys().makeMap();

  /** HBase gives added cells their mutation's TTL by replacing them; entries must not expire so. */
  private static final class UntaggedCells extends ArrayList<Cell> {
    UntaggedCells(List<Cell> cells) {
      super(cells);
    }

    @Override
    public Cell set(int index, Cell tagged) {
      return get(index);
    }
  }

  public MiniBatchIndexer(IndexedRegion region, Writer writer) {
    this.region = region;
    this.writer = writer;
    this.tableSkipsWal = region.host().table().getDurability() == Durability.SKIP_WAL;
    this.sizer = Suppliers.memoize(() -> new MiniBatchSizer(region, writer.getTargetBytes()));
  }

  /** Before HBase takes any lock for a mutation, and before it cuts the batch into mini-batches. */
  public void prepare() throws IOException {
    region.sync();
    requireNonNull(sizer.get());
  }

  /** Notes what an increment or append computed for one family. */
  public void noteResults(Mutation mutation, List<Cell> cells) {
    if (!cells.isEmpty()) {
      // HBase goes on to wrap these cells in others, which takes away their TTL tags.
      results
          .computeIfAbsent(mutation, first -> new LinkedHashMap<>())
          .put(ByteBuffer.wrap(CellUtil.cloneFamily(cells.get(0))), Internals.copies(cells));
    }
  }

  /** Locks the mini-batch's rows and adds their index cells. {@link #finish} must follow. */
  public void addIndexCells(MiniBatchOperationInProgress<Mutation> batch) throws IOException {
    BatchChanges changes = new BatchChanges(region);
    int carrier = -1;
    boolean isUnlogged = false;
    for (int i = 0; i < batch.size(); i++) {
      Mutation mutation = batch.getOperation(i);
      if (batch.getOperationStatus(i).getOperationStatusCode()
              == HConstants.OperationStatusCode.NOT_RUN
          && changes.addOperation(
              mutation, takeResults(mutation), batch.getOperationsFromCoprocessors(i))) {
        carrier = carrier < 0 || !isDifference(mutation) ? i : carrier;
        if (skipsWal(mutation)) {
          isUnlogged = true;
          // HBase gives unlogged cells a sequence id only if the mutation itself says so.
          mutation.setDurability(Durability.SKIP_WAL);
        }
      }
    }
    if (carrier < 0) {
      sizer.get().noteWritten(batch.getReadyToWriteCount(), 0);
      return;
    }
    long start = System.nanoTime();
    Activity write = writer.getWrites().begin(Activity.Operation.MINI_BATCH);
    writes.put(batch, write);
    write.addEndAction(() -> writes.remove(batch));
    if (isUnlogged) {
      region.host().custody().beforeUnloggedBatch();
    }
    try {
      lockAddedRows(write, changes.addedRows);
      writer.lockRows(write, changes.rows);
      attach(batch, carrier, write, computeCells(write, changes, batch.getReadyToWriteCount()));
    } catch (RegionTooBusyException busy) {
      if (MiniBatches.getFirstIndex(batch) == 0) {
        throw busy;
      }
      MiniBatches.refuseRemaining(batch, String.valueOf(busy.getMessage()));
    }
    region.metrics().write.updateNanos(System.nanoTime() - start);
  }

  /**
   * Once the cells are in the memstore, where the next writer of their rows reads them, or the
   * mini-batch has failed. Further calls do nothing.
   */
  public void finish(MiniBatchOperationInProgress<Mutation> batch) {
    Activity write = writes.get(batch);
    if (write != null) {
      write.end();
    }
  }

  /** Between mini-batches. Without an index the batch might have been one, and passed whole. */
  public void awaitMemStoreRoom(MiniBatchOperationInProgress<Mutation> batch) throws IOException {
    if (MiniBatches.isLast(batch)) {
      return;
    }
    long timeoutMillis = Math.min(FLUSH_TIMEOUT_MILLIS, Internals.rpcMillisLeft() / 2);
    if (!region.host().getMemStorePressure().awaitRoom(timeoutMillis)) {
      MiniBatches.refuseRemaining(
          batch, "The rest of the batch must wait for a flush of " + region.host());
    }
  }

  private List<Cell> computeCells(Activity write, BatchChanges changes, int operationCount)
      throws IOException {
    long limit = region.host().settings().get(Setting.MAX_WRITE_BYTES);
    return writer.computeCells(
        write,
        changes.rows,
        Writer.Purpose.FOLLOW_WRITE,
        (rowCount, bytes) -> {
          if (changes.rows.isEmpty()) {
            sizer.get().noteWritten(operationCount, bytes);
          } else if (bytes > limit) {
            throw refuseOversized(operationCount, rowCount, bytes);
          }
          return true;
        });
  }

  /** HBase cuts the retry into smaller mini-batches, unless the batch is atomic. */
  private IOException refuseOversized(int operationCount, int rowCount, long bytes) {
    RefusedException refusal =
        Setting.MAX_WRITE_BYTES.exceeded(
            "The index entries of %d operations written together take more than %d bytes"
                .formatted(operationCount, bytes),
            region.host().settings().get(Setting.MAX_WRITE_BYTES));
    if (operationCount == 1
        || Activity.Operation.ATOMIC_BATCH.countFrames(Thread.currentThread()) > 0) {
      return refusal;
    }
    sizer.get().noteRefused(rowCount, bytes);
    return new RegionTooBusyException(refusal.getMessage());
  }

  /** HBase locks these rows after this hook. Taking its locks first keeps the order of locks. */
  private void lockAddedRows(Activity write, Collection<byte[]> rows) throws IOException {
    for (byte[] row : rows) {
      Region.RowLock lock = region.host().lockRow(row);
      write.addEndAction(() -> {
        if (write.isOnCurrentThread()) {
          lock.release();
        }
      });
    }
  }

  private static void attach(
      MiniBatchOperationInProgress<Mutation> batch, int index, Activity write, List<Cell> cells) {
    Mutation carrier = batch.getOperation(index);
    if (cells.isEmpty()) {
      return;
    }
    if (!isDifference(carrier)) {
      carrier.getFamilyCellMap().put(Keyspace.FAMILY, cells);
      // Other observers' later hooks see the mutation as it came.
      write.addEndAction(() -> carrier.getFamilyCellMap().remove(Keyspace.FAMILY));
      return;
    }
    Put entries = new Put(carrier.getRow());
    entries.getFamilyCellMap().put(Keyspace.FAMILY, new UntaggedCells(cells));
    Mutation[] added = batch.getOperationsFromCoprocessors(index);
    batch.addOperationsFromCP(
        index,
        ObjectArrays.concat(
            added == null ? new Mutation[0] : added, new Mutation[] {entries}, Mutation.class));
  }

  private @Nullable List<Cell> takeResults(Mutation mutation) {
    if (!isDifference(mutation)) {
      return null;
    }
    Map<ByteBuffer, List<Cell>> byFamily = results.remove(mutation);
    return byFamily == null ? List.of() : byFamily.values().stream().flatMap(List::stream).toList();
  }

  private boolean skipsWal(Mutation mutation) {
    return mutation.getDurability() == Durability.SKIP_WAL
        || (mutation.getDurability() == Durability.USE_DEFAULT && tableSkipsWal);
  }

  private static boolean isDifference(Mutation mutation) {
    return mutation instanceof Increment || mutation instanceof Append;
  }
}
