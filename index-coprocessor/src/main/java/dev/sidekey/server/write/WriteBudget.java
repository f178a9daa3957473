package dev.sidekey.server.write;

import dev.sidekey.catalog.Setting;
import dev.sidekey.server.hbase.Activity;
import dev.sidekey.server.hbase.HostRegion;
import dev.sidekey.server.hbase.Internals;
import dev.sidekey.shaded.guava.base.Stopwatch;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hbase.RegionTooBusyException;

/**
 * One write's share of the heap that index cells may take before they reach the memstore. A write
 * that finds the budget spent waits for others, except the oldest, so that one always advances.
 */
final class WriteBudget {
  /** Shares grow in steps of this size. The first step is free, so small writes take no lock. */
  private static final long STEP_BYTES = 64 << 10;

  private static final long TIMEOUT_MILLIS = 10_000;

  /** For the whole process, as the heap is. The oldest comes first. */
  private static final Set<WriteBudget> SHARES = new LinkedHashSet<>();

  private static final AtomicLong TOTAL_BYTES = new AtomicLong();

  private final HostRegion host;
  private final Activity write;
  private long reservedBytes;

  WriteBudget(HostRegion host, Activity write) {
    this.host = host;
    this.write = write;
  }

  /** Grows the share to {@code bytes} until the write ends, or throws a retriable exception. */
  void reserve(long bytes) throws IOException {
    if (bytes <= reservedBytes + STEP_BYTES) {
      return;
    }
    host.getMemStorePressure().checkLimitWithMargin();
    if (reservedBytes == 0) {
      write.addEndAction(this::release);
    }
    synchronized (SHARES) {
      SHARES.add(this);
      awaitRoom(bytes - reservedBytes);
      TOTAL_BYTES.addAndGet(bytes - reservedBytes);
      reservedBytes = bytes;
    }
  }

  private void awaitRoom(long bytes) throws IOException {
    long limit = host.settings().get(Setting.MAX_WRITE_BYTES);
    long timeoutMillis = Math.min(TIMEOUT_MILLIS, Internals.rpcMillisLeft() / 2);
    Stopwatch waiting = Stopwatch.createStarted();
    while (TOTAL_BYTES.get() + bytes > limit
        && !SHARES.iterator().next().write.isOnCurrentThread()) {
      long leftMillis = timeoutMillis - waiting.elapsed().toMillis();
      if (leftMillis <= 0) {
        throw new RegionTooBusyException(
            "Other writes on %s hold the %d bytes of index entries that %s allows"
                .formatted(host.server(), limit, Setting.MAX_WRITE_BYTES.key()));
      }
      try {
        SHARES.wait(leftMillis);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Interrupted while waiting for heap for index entries");
      }
    }
  }

  private void release() {
    synchronized (SHARES) {
      SHARES.remove(this);
      TOTAL_BYTES.addAndGet(-reservedBytes);
      SHARES.notifyAll();
    }
  }
}
