package dev.sidekey.client.rpc;

import dev.sidekey.shaded.guava.base.Throwables;
import dev.sidekey.shaded.guava.collect.Lists;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.exceptions.TimeoutIOException;

/** What the client needs of {@link CompletableFuture} beyond its own methods. */
public final class Futures {
  private Futures() {}

  public static <T> CompletableFuture<T> call(Callable<T> work, Executor executor) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return work.call();
          } catch (Exception e) {
            throw new CompletionException(e);
          }
        },
        executor);
  }

  static <T> CompletableFuture<List<T>> all(List<CompletableFuture<T>> futures) {
    return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> List.copyOf(Lists.transform(futures, CompletableFuture::join)));
  }

  public static CompletableFuture<Void> after(long millis) {
    return CompletableFuture.runAsync(
        () -> {}, CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS, Runnable::run));
  }

  /**
   * Takes steps while {@code unfinished} holds. Steps that complete at once do not deepen the
   * stack.
   */
  public static CompletableFuture<Void> repeatWhile(
      BooleanSupplier unfinished, Supplier<CompletableFuture<?>> step) {
    CompletableFuture<Void> finished = new CompletableFuture<>();
    continueWhile(unfinished, step, finished);
    return finished;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // every outcome goes to `finished`
  private static void continueWhile(
      BooleanSupplier unfinished,
      Supplier<CompletableFuture<?>> step,
      CompletableFuture<Void> finished) {
    try {
      while (unfinished.getAsBoolean()) {
        CompletableFuture<?> taken = step.get();
        if (!taken.isDone() || taken.isCompletedExceptionally()) {
          taken.whenComplete((result, failure) -> {
            if (failure == null) {
              continueWhile(unfinished, step, finished);
            } else {
              finished.completeExceptionally(failure);
            }
          });
          return;
        }
      }
      finished.complete(null);
    } catch (RuntimeException e) {
      finished.completeExceptionally(e);
    }
  }

  /** Waits, and throws what the future failed with. */
  public static <T> T await(CompletableFuture<T> future) throws IOException {
    return outcome(future::get);
  }

  /** Waits for a while, and throws what the future failed with if it did. */
  public static boolean isDoneWithin(Future<?> future, long millis) throws IOException {
    return outcome(() -> {
      try {
        future.get(millis, TimeUnit.MILLISECONDS);
        return true;
      } catch (TimeoutException notYet) {
        return false;
      }
    });
  }

  private interface Wait<T> {
    T get() throws InterruptedException, ExecutionException;
  }

  private static <T> T outcome(Wait<T> wait) throws IOException {
    try {
      return wait.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for HBase");
    } catch (ExecutionException e) {
      Throwable cause = cause(e);
      Throwables.throwIfUnchecked(cause);
      throw cause instanceof IOException failure ? failure : new IOException(cause);
    }
  }

  /** The failure inside the wrappers that futures add. */
  static Throwable cause(Throwable failure) {
    Throwable inner = failure.getCause();
    if (inner != null
        && (failure instanceof CompletionException
            || failure instanceof ExecutionException
            || failure instanceof UncheckedIOException)) {
      return cause(inner);
    }
    return failure instanceof TimeoutException
        ? new TimeoutIOException("The query did not finish within its timeout")
        : failure;
  }
}
