package dev.sidekey.client.admin;

import dev.sidekey.client.rpc.Futures;
import dev.sidekey.shaded.guava.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Runs calls side by side within a time limit, where HBase's own client would retry for minutes.
 */
public final class Errands {
  private static final int THREADS = 32;

  private Errands() {}

  /** The results in order, empty for those that did not finish. Throws the first failure. */
  public static <T> List<Optional<T>> run(List<Callable<T>> errands, Duration limit)
      throws IOException {
    ExecutorService pool =
        Executors.newFixedThreadPool(
            THREADS,
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sidekey-errand-%d").build());
    try {
      List<Optional<T>> results = new ArrayList<>();
      for (Future<T> errand : pool.invokeAll(errands, limit.toMillis(), TimeUnit.MILLISECONDS)) {
        results.add(
            !errand.isCancelled() && Futures.isDoneWithin(errand, 0)
                ? Optional.of(dev.sidekey.shaded.guava.util.concurrent.Futures.getUnchecked(errand))
                : Optional.empty());
      }
      return results;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for HBase");
    } finally {
      pool.shutdownNow();
    }
  }
}
