package dev.sidekey.server.hbase;

import dev.sidekey.shaded.guava.collect.ImmutableSet;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An operation of HBase's on one thread, between two of our hooks. HBase skips the second hook if
 * another observer throws, so an activity also ends once its thread has left the operation.
 */
public final class Activity {
  private static final Logger LOG = LoggerFactory.getLogger(Activity.class);

  /** Reading another thread's stack pauses that thread, so younger activities are not checked. */
  private static final long CHECK_MILLIS = 1000;

  private final Operation operation;
  private final Thread thread = Thread.currentThread();
  private final long startNanos = System.nanoTime();
  private final CountDownLatch ended = new CountDownLatch(1);
  private final Deque<Runnable> endActions = new ArrayDeque<>(4);

  private volatile BooleanSupplier isComplete = () -> false;

  /** The operations, by the methods of HBase that last as long as they do. */
  public enum Operation {
    MINI_BATCH(HRegion.class, "doMiniBatchMutate"),
    ATOMIC_BATCH(HRegion.class, "mutateRowsWithLocks"),
    ROW_PROCESSOR(HRegion.class, "processRowsWithLocks"),
    BULK_LOAD(HRegion.class, "bulkLoadHFiles", "bulkLoadHFile", "secureBulkLoadHFiles"),
    FLUSH(HRegion.class, "internalFlushCacheAndCommit"),
    COMPACTION(HStore.class, "compact");

    private static final Set<String> HOOK_CALLERS =
        Set.of("startRegionOperation", "closeRegionOperation", "doWALAppend");

    @SuppressWarnings("ImmutableEnumChecker") // it does not know the relocated class
    private final ImmutableSet<String> methods;

    Operation(Class<?> owner, String method, String... callers) {
      if (Stream.of(owner.getDeclaredMethods()).noneMatch(m -> m.getName().equals(method))) {
        throw new NoSuchMethodError(owner.getName() + "." + method);
      }
      methods = ImmutableSet.<String>builder().add(method).add(callers).build();
    }

    /** Whether this operation itself, and no operation nested in it, called the current hook. */
    public boolean isCallingHook() {
      return StackWalker.getInstance()
          .walk(frames ->
              frames
                  .filter(frame -> frame.getClassName().equals(HRegion.class.getName()))
                  .map(StackWalker.StackFrame::getMethodName)
                  .filter(method -> !HOOK_CALLERS.contains(method))
                  .findFirst())
          .filter(methods::contains)
          .isPresent();
    }

    /** How many calls of this operation's methods are on the stack of {@code thread}. */
    public long countFrames(Thread thread) {
      return Stream.of(thread.getStackTrace())
          .filter(frame -> methods.contains(frame.getMethodName()))
          .count();
    }
  }

  Activity(Operation operation) {
    this.operation = operation;
  }

  public boolean isOnCurrentThread() {
    return thread.equals(Thread.currentThread());
  }

  public Operation getOperation() {
    return operation;
  }

  /** Adds an action for {@link #end}, which runs the last added first, on any thread. */
  public synchronized void addEndAction(Runnable action) {
    endActions.push(action);
  }

  /** For a thread that may be in other operations of the same kind whenever it is checked. */
  public void setCompletionCheck(BooleanSupplier isComplete) {
    this.isComplete = isComplete;
  }

  /** Runs the end actions, once, and then releases the waiting threads. */
  public synchronized void end() {
    while (!endActions.isEmpty()) {
      endActions.pop().run();
    }
    ended.countDown();
  }

  /** Waits for the end, and throws a retriable exception after {@code timeoutMillis}. */
  public void awaitEnd(long timeoutMillis) throws IOException {
    try {
      for (long waitedMillis = CHECK_MILLIS;
          !ended.await(CHECK_MILLIS, TimeUnit.MILLISECONDS);
          waitedMillis += CHECK_MILLIS) {
        if (!endIfAbandoned() && waitedMillis >= timeoutMillis) {
          throw new RegionTooBusyException(
              "Timed out after " + timeoutMillis + " ms waiting for the " + this);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for the " + this);
    }
  }

  boolean endIfAbandoned() {
    boolean abandoned =
        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos) >= CHECK_MILLIS
            && (isComplete.getAsBoolean() || operation.countFrames(thread) == 0);
    if (abandoned) {
      LOG.debug("HBase called no closing hook for the {}", this);
      end();
    }
    return abandoned;
  }

  @Override
  public String toString() {
    return operation + " operation on thread " + thread.getName();
  }
}
