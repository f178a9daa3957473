package dev.sidekey.embedded;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.master.HMaster;
import org.apache.hadoop.hbase.master.procedure.ServerCrashProcedure;
import org.apache.hadoop.hbase.util.JVMClusterUtil.MasterThread;
import org.apache.hadoop.hbase.util.JVMClusterUtil.RegionServerThread;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hbase.thirdparty.com.google.common.util.concurrent.Uninterruptibles;

/** The threads of one master and its RegionServers. */
final class LocalServers implements Closeable {
  private static final long POLL_MILLIS = 50;

  /** How long a wait lasts after the last region that opened or closed. */
  private static final Duration PROGRESS_TIMEOUT = Duration.ofMinutes(2);

  private final LocalHBaseCluster cluster;
  private final MasterThread masterThread;
  private final List<RegionServerThread> serverThreads;

  LocalServers(Configuration settings, int serverCount) throws IOException {
    DefaultMetricsSystem.setMiniClusterMode(true);
    // A RegionServer insists on taking over the shutdown hook of Hadoop's file system cache.
    FileSystem.getLocal(new Configuration());
    cluster = new LocalHBaseCluster(settings, 1, serverCount);
    masterThread = cluster.getMasters().get(0);
    serverThreads = cluster.getRegionServers();
  }

  /** Starts the threads, and waits until the regions of the previous run are open. */
  void start() throws IOException, InterruptedException {
    cluster.startup();
    // A region that cannot open must not keep the other tables, or its own repair, out of reach.
    waitWhile(this::isRecovering);
  }

  void awaitMasterStop() throws InterruptedException {
    masterThread.join();
  }

  /**
   * Stops the threads and waits for them. {@link LocalHBaseCluster#shutdown} alone interrupts a
   * RegionServer that needs more than 30 s to flush its regions, and does not wait for the master,
   * which then still flushes its own region.
   */
  @Override
  public void close() throws IOException {
    boolean interrupted = false;
    HMaster master = masterThread.getMaster();
    try {
      if (master.isActiveMaster() && !master.isStopped()) {
        master.shutdown();
      }
      serverThreads.forEach(thread -> thread.getRegionServer().stop("The embedded HBase closes"));
      waitWhile(() -> serverThreads.stream().anyMatch(Thread::isAlive));
    } catch (InterruptedException e) {
      interrupted = true;
    } finally {
      cluster.shutdown();
      Uninterruptibles.joinUninterruptibly(
          masterThread, PROGRESS_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    if (masterThread.isAlive()) {
      throw new IOException(
          "The embedded HBase's master did not stop in " + PROGRESS_TIMEOUT.toSeconds() + " s");
    }
  }

  /** Returns when {@code condition} is false, or {@link #PROGRESS_TIMEOUT} has passed. */
  private void waitWhile(BooleanSupplier condition) throws InterruptedException {
    int lastRegionCount = -1;
    long deadlineNanos = 0;
    while (condition.getAsBoolean()) {
      int regionCount =
          serverThreads.stream()
              .mapToInt(thread -> thread.getRegionServer().getNumberOfOnlineRegions())
              .sum();
      if (regionCount != lastRegionCount) {
        lastRegionCount = regionCount;
        deadlineNanos = System.nanoTime() + PROGRESS_TIMEOUT.toNanos();
      } else if (System.nanoTime() - deadlineNanos > 0) {
        return;
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  private boolean isRecovering() {
    return masterThread.getMaster().getMasterProcedureExecutor().getProcedures().stream()
        .anyMatch(
            procedure -> procedure instanceof ServerCrashProcedure && !procedure.isFinished());
  }
}
