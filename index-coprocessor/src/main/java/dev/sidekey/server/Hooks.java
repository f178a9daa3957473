package dev.sidekey.server;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** HBase aborts the server if a hook throws anything but an {@link IOException}. */
final class Hooks {
  private static final Logger LOG = LoggerFactory.getLogger(Hooks.class);

  private Hooks() {}

  @FunctionalInterface
  interface Action {
    void run() throws IOException;
  }

  @FunctionalInterface
  interface PartsAction {
    void run(Parts parts) throws IOException;
  }

  /** Like {@link #safely}. It does nothing in a region where Sidekey is inactive. */
  static void runOnParts(@Nullable Parts parts, PartsAction action) throws IOException {
    if (parts != null) {
      safely(() -> action.run(parts));
    }
  }

  /** Fails the operation, and only that, if {@code action} goes wrong. */
  static void safely(Action action) throws IOException {
    safelyGet(() -> {
      action.run();
      return action;
    });
  }

  static <T> T safelyGet(Callable<T> action) throws IOException {
    try {
      return action.call();
    } catch (IOException e) {
      throw e;
    } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
      LOG.error("Sidekey failed", e);
      throw new DoNotRetryIOException("Sidekey failed: " + e, e);
    }
  }
}
