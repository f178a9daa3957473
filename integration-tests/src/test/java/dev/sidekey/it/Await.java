package dev.sidekey.it;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;

/**
 * Waits for what the cluster does in the background. The smoke test compiles this class for Java
 * 17.
 */
public final class Await {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Duration POLL = Duration.ofMillis(20);

  private Await() {}

  /** Returns once the condition holds, and fails the test if it never does. */
  public static void until(String what, Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.call()) {
      if (Instant.now().isAfter(deadline)) {
        throw new AssertionError("Waited " + PATIENCE.toSeconds() + " s in vain until " + what);
      }
      Thread.sleep(POLL.toMillis());
    }
  }
}
