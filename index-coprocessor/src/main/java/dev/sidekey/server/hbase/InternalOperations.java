package dev.sidekey.server.hbase;

import com.google.protobuf.Message;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.regionserver.BaseRowProcessor;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.wal.WALEdit;

/** Sidekey's own operations on a region, which its hooks tell from those of other coprocessors. */
public final class InternalOperations {
  private static final ThreadLocal<Boolean> RUNNING = ThreadLocal.withInitial(() -> false);

  private final HRegion region;
  private final AtomicLong writesBeforeCounting = new AtomicLong();
  private final AtomicLong writesAfterCounting = new AtomicLong();

  /** Supplies the cells of a write, while flushes are locked out as they are for a mini-batch. */
  @FunctionalInterface
  public interface CellSupplier {
    List<Cell> getCells() throws IOException;
  }

  InternalOperations(HRegion region) {
    this.region = region;
  }

  /** Whether the current hook was called for one of these operations. */
  public static boolean isRunning() {
    return RUNNING.get();
  }

  /** Keeps the region from closing until the result is closed, on the same thread. */
  Closeable keepOpen() throws IOException {
    run(region::startRegionOperation);
    return () -> run(region::closeRegionOperation);
  }

  /**
   * Writes cells of one family in one WAL edit. It is a row processor because that calls no
   * mutation hook, so other observers can neither see the write nor fail it.
   */
  public void write(CellSupplier cells, Durability durability) throws IOException {
    // HBase adds to the memstore's size after it has released its own lock against closing.
    try (Closeable open = keepOpen()) {
      run(() ->
          region.processRowsWithLocks(
              new CellWriter(cells, durability), -1, HConstants.NO_NONCE, HConstants.NO_NONCE));
    }
  }

  /** Returns a test of whether anyone but Sidekey has written to the region since this call. */
  public BooleanSupplier watchExternalWrites() {
    long lowerBound = region.getWriteRequestsCount() - writesBeforeCounting.get();
    return () -> {
      long internalCount = writesAfterCounting.get();
      return region.getWriteRequestsCount() - internalCount > lowerBound;
    };
  }

  private static void run(IORunnable operation) throws IOException {
    boolean wasRunning = RUNNING.get();
    RUNNING.set(true);
    try {
      operation.run();
    } finally {
      RUNNING.set(wasRunning);
    }
  }

  private interface IORunnable {
    void run() throws IOException;
  }

  private final class CellWriter extends BaseRowProcessor<Message, Message> {
    private final CellSupplier supplier;
    private final Durability durability;

    CellWriter(CellSupplier supplier, Durability durability) {
      this.supplier = supplier;
      this.durability = durability;
    }

    @Override
    public void process(long now, HRegion region, List<Mutation> mutations, WALEdit edit)
        throws IOException {
      List<Cell> cells = supplier.getCells();
      if (!cells.isEmpty()) {
        Put put = new Put(CellUtil.cloneRow(cells.get(0)));
        put.getFamilyCellMap().put(CellUtil.cloneFamily(cells.get(0)), cells);
        mutations.add(put);
        edit.add(put.getFamilyCellMap());
        writesBeforeCounting.incrementAndGet();
      }
    }

    /** HBase has just added the mutation to the region's count of writes. */
    @Override
    public void preBatchMutate(HRegion region, WALEdit edit) {
      writesAfterCounting.incrementAndGet();
    }

    @Override
    public Durability useDurability() {
      return durability;
    }

    @Override
    public Collection<byte[]> getRowsToLock() {
      return List.of();
    }

    @Override
    public boolean readOnly() {
      return false;
    }

    @Override
    public Message getResult() {
      throw new UnsupportedOperationException("An internal write has no response message");
    }

    @Override
    public Message getRequestData() {
      throw new UnsupportedOperationException("An internal write has no request message");
    }

    @Override
    public void initialize(Message request) {
      throw new UnsupportedOperationException("An internal write has no request message");
    }
  }
}
