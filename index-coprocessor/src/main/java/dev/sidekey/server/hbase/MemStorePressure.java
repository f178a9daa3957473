package dev.sidekey.server.hbase;

import dev.sidekey.shaded.guava.util.concurrent.ThreadFactoryBuilder;
import dev.sidekey.shaded.guava.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.MemStoreFlusher;
import org.apache.hadoop.hbase.regionserver.RegionServerServices;

/**
 * The server's limit on all memstores, which HBase checks only at the start of each RPC, and the
 * region's own, at which it fails a batch even halfway.
 */
public final class MemStorePressure {
  private static final PrivateField BLOCKING_SIZE =
      new PrivateField(HRegion.class, "blockingMemStoreSize", long.class);
  private static final long POLL_MILLIS = 20;

  /** Relative to the size at which HBase starts to flush; its limit is at 1.05 by default. */
  private static final double MAX_FLUSH_PRESSURE = 1.25;

  /** HBase's only public way to wake its flusher blocks, with no timeout, while over the limit. */
  private static final Executor RECLAIMER =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sidekey-reclaim-%d").build(),
          new ThreadPoolExecutor.DiscardPolicy());

  private final HRegion region;
  private final RegionServerServices server;

  MemStorePressure(HRegion region, RegionServerServices server) {
    this.region = region;
    this.server = server;
  }

  /** Whether HBase is blocking writes. Wakes its flusher from the lower limit on. */
  private boolean isOverLimit() {
    if (isNormal(server.getRegionServerAccounting().isAboveLowWaterMark())) {
      return false;
    }
    if (server.getFlushRequester() instanceof MemStoreFlusher flusher) {
      RECLAIMER.execute(flusher::reclaimMemStoreMemory);
    }
    return !isNormal(server.getRegionServerAccounting().isAboveHighWaterMark());
  }

  /** HBase's {@code FlushType} is not public. */
  private static boolean isNormal(Enum<?> flushType) {
    return flushType.name().equals("NORMAL");
  }

  /** Throws a retriable exception while HBase is blocking writes. */
  public void checkLimit() throws RegionTooBusyException {
    if (isOverLimit()) {
      throw new RegionTooBusyException(
          "No index entries can be written: the memstores of "
              + server.getServerName()
              + " are over hbase.regionserver.global.memstore.size");
    }
  }

  /** Like {@link #checkLimit}, with a margin for the writes that HBase has already admitted. */
  public void checkLimitWithMargin() throws RegionTooBusyException {
    if (server.getRegionServerAccounting().getFlushPressure() > MAX_FLUSH_PRESSURE) {
      checkLimit();
    }
  }

  /**
   * Waits for room under both limits. Returns false after {@code timeoutMillis}, or if the region
   * closes and so flushes no more. The caller must hold no lock that a flush needs.
   */
  public boolean awaitRoom(long timeoutMillis) throws IOException {
    for (long waitedMillis = 0; isOverLimit() || isRegionNearLimit(); waitedMillis += POLL_MILLIS) {
      if (waitedMillis >= timeoutMillis || !region.isAvailable()) {
        return false;
      }
      Uninterruptibles.sleepUninterruptibly(POLL_MILLIS, TimeUnit.MILLISECONDS);
    }
    return true;
  }

  /** Leaves a margin for concurrent writers, and requests a flush within it. */
  private boolean isRegionNearLimit() throws IOException {
    boolean isNear =
        region.getMemStoreHeapSize() + region.getMemStoreOffHeapSize()
            > (long) BLOCKING_SIZE.get(region) / 4 * 3;
    if (isNear) {
      region.requestFlush(FlushLifeCycleTracker.DUMMY);
    }
    return isNear;
  }
}
