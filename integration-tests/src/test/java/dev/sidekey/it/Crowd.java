package dev.sidekey.it;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;

/** Threads that work beside a test. Closing waits for them, and throws the first one's failure. */
public final class Crowd implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private final CountDownLatch over = new CountDownLatch(1);

  public void once(String name, Step step) {
    threads.add(
        Thread.ofPlatform()
            .name(name)
            .daemon()
            .start(() -> {
              try {
                step.run();
              } catch (Exception | AssertionError e) {
                failures.add(e);
                over.countDown();
              }
            }));
  }

  /** Takes the step at least once, and again until the crowd is closed or one of it fails. */
  public void repeat(String name, Step step) {
    once(
        name,
        () -> {
          do {
            step.run();
          } while (over.getCount() > 0);
        });
  }

  /** Returns after this time, or as soon as a thread fails. */
  public void letRun(Duration time) throws InterruptedException {
    var _ = over.await(time.toMillis(), MILLISECONDS);
  }

  @Override
  public void close() throws InterruptedException {
    over.countDown();
    for (Thread thread : threads) {
      if (!thread.join(PATIENCE)) {
        var stuck = new AssertionError("Thread " + thread.getName() + " is stuck");
        stuck.setStackTrace(thread.getStackTrace());
        failures.add(stuck);
        break;
      }
    }
    if (!failures.isEmpty()) {
      var first = new AssertionError(failures.getFirst().toString(), failures.getFirst());
      failures.stream().skip(1).forEach(first::addSuppressed);
      throw first;
    }
  }
}
