package dev.sidekey.suite;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.hbase.util.Threads;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the start and end of each test, and detects a test or fixture that hangs. */
final class Watchdog implements TestExecutionListener {
  private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
  private static final Duration TIMEOUT = Duration.ofMinutes(5);

  private volatile Event lastEvent = new Event("DISCOVERY", System.nanoTime());

  private record Event(String description, long timeNanos) {}

  /** Runs {@code tests} on another thread. If they hang, dumps all stacks and returns a failure. */
  Optional<String> runTests(Runnable tests) throws ExecutionException, InterruptedException {
    var task = new FutureTask<Void>(tests, null);
    new Thread(task, "suite").start();
    while (true) {
      Event event = lastEvent;
      try {
        task.get(event.timeNanos + TIMEOUT.toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS);
        return Optional.empty();
      } catch (TimeoutException e) {
        if (event.equals(lastEvent)) {
          String failure = "No progress for " + TIMEOUT + " after " + event.description;
          Threads.printThreadInfo(System.err, failure);
          return Optional.of(failure);
        }
      }
    }
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    lastEvent = new Event("STARTED " + test.getDisplayName(), System.nanoTime());
    LOG.info(lastEvent.description);
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    lastEvent = new Event(result.getStatus() + " " + test.getDisplayName(), System.nanoTime());
    LOG.info(lastEvent.description, result.getThrowable().orElse(null));
  }
}
