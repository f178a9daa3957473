package dev.sidekey.server.upkeep;

import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.server.write.Writer;
import dev.sidekey.shaded.guava.util.concurrent.ThreadFactoryBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one region's chores, on two threads that all regions of the server share. */
public final class Upkeep {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
  private static final long OPENING_MILLIS = 20;
  private static final long RETRY_MILLIS = 1000;
  private static final long IDLE_MILLIS = 10_000;
  private static final ScheduledThreadPoolExecutor THREADS =
      new ScheduledThreadPoolExecutor(
          2, new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sidekey-upkeep-%d").build());

  static {
    THREADS.setRemoveOnCancelPolicy(true);
  }

  private final IndexedRegion region;
  private final Writer writer;
  private final Runnable onClosed;
  private final List<Chore> chores;
  private final long[] restsUntilNanos;
  private @Nullable Future<?> next;
  private boolean running;
  private boolean wokenMeanwhile;
  private boolean stopped;

  /** {@code onClosed} runs if the region is found closed, as when HBase has skipped our hook. */
  public Upkeep(IndexedRegion region, Writer writer, Packing packing, Runnable onClosed) {
    this.region = region;
    this.writer = writer;
    this.onClosed = onClosed;
    this.chores =
        List.of(
            new Builder(region, writer),
            new MarkSettler(region, writer, true),
            new MarkSettler(region, writer, false),
            packing::step,
            new UnloggedWriteTracker(region, writer),
            new FilterFiller(region, writer));
    this.restsUntilNanos = new long[chores.size()];
    Arrays.fill(restsUntilNanos, System.nanoTime());
  }

  /** Looks for work now. */
  public synchronized void wake() {
    if (running) {
      wokenMeanwhile = true;
    } else {
      schedule(0);
    }
  }

  public synchronized void stop() {
    stopped = true;
    schedule(0);
  }

  private synchronized void schedule(long millis) {
    if (next != null) {
      next.cancel(false);
    }
    next = stopped ? null : THREADS.schedule(this::run, millis, TimeUnit.MILLISECONDS);
  }

  private void run() {
    synchronized (this) {
      if (running) {
        return;
      }
      running = true;
    }
    long rest = RETRY_MILLIS;
    try {
      writer.getWrites().endAbandoned();
      region.getRowProcessors().endAbandoned();
      region.getFileChanges().getRunning().endAbandoned();
      if (region.host().isClosed()) {
        onClosed.run();
      } else if (!region.host().isOnline()) {
        rest = OPENING_MILLIS;
      } else if (!region.host().hasSidekeyLoaded()) {
        // Writes pass unseen. The coprocessor invalidates the indexes if it starts again.
        region.host().custody().revoke();
      } else {
        rest = takeSteps();
      }
    } catch (IOException | RuntimeException e) {
      logFailure(e);
    } finally {
      synchronized (this) {
        running = false;
        schedule(wokenMeanwhile ? 0 : rest);
        wokenMeanwhile = false;
      }
    }
  }

  private long takeSteps() throws IOException {
    long rest = region.getFileChanges().isAnyRunning() ? RETRY_MILLIS : IDLE_MILLIS;
    try (Closeable open = region.host().keepOpen()) {
      region.sync();
      if (region.host().isReadOnly()) {
        return rest;
      }
      region.rebuildDamaged();
      for (int i = 0; i < chores.size() && region.state().holdsEntries(); i++) {
        long left = TimeUnit.NANOSECONDS.toMillis(restsUntilNanos[i] - System.nanoTime());
        long delayMillis = left > 0 ? left : tryStep(chores.get(i));
        if (delayMillis != Chore.IDLE) {
          restsUntilNanos[i] = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(delayMillis);
          rest = Math.min(rest, delayMillis);
        }
      }
    }
    return rest;
  }

  /** One chore's failure must not hold up the others. */
  private long tryStep(Chore chore) {
    try {
      return chore.step(region.state());
    } catch (IOException | RuntimeException e) {
      logFailure(e);
      return RETRY_MILLIS;
    }
  }

  private void logFailure(Exception failure) {
    if (failure instanceof NotServingRegionException || failure instanceof RegionTooBusyException) {
      LOG.debug("Postponing background work in {}", region.host(), failure);
    } else {
      LOG.warn("Background work in {} failed, and will be tried again", region.host(), failure);
    }
  }
}
