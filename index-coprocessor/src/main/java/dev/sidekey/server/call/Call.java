package dev.sidekey.server.call;

import static dev.sidekey.shaded.guava.base.Preconditions.checkArgument;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.server.hbase.HostRegion;
import dev.sidekey.server.hbase.Internals;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.shaded.guava.base.Throwables;
import dev.sidekey.shaded.guava.util.concurrent.ThreadFactoryBuilder;
import dev.sidekey.shaded.guava.util.concurrent.Uninterruptibles;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.Messages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * One Endpoint call. It aims to answer within a short slice of time, leaving the rest to the
 * client's next call, and gives up when the client does.
 */
public final class Call {
  private static final long SLICE_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST_MILLIS = TimeUnit.MINUTES.toMillis(10);

  /** So that it is the client that reports its own timeout. */
  private static final long GRACE_MILLIS = 100;

  /** Waking another thread does not pay for work shorter than this. */
  private static final long HAND_OFF_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  /** A client names about one for each region of the server. */
  private static final int MAX_RANGES = 20_000;

  private static final int MAX_HELPERS = Runtime.getRuntime().availableProcessors();

  /** The threads that are at work on some call's regions. */
  private static final AtomicInteger WORKING = new AtomicInteger();

  /** Shared by all calls. When it is busy, a call does its own work. */
  private static final Executor HELPERS =
      new ThreadPoolExecutor(
          0,
          MAX_HELPERS,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sidekey-query-%d").build(),
          new ThreadPoolExecutor.DiscardPolicy());

  private final long startNanos = System.nanoTime();
  private final long allowedMillis;
  private final List<Assignment> assignments = new ArrayList<>();
  private final AtomicReference<@Nullable Runnable> whenSlow = new AtomicReference<>();
  private volatile boolean regionsMoved;

  /** Work on one region. Null leaves it to a later call. */
  @FunctionalInterface
  public interface Work {
    Calls.Part.@Nullable Builder on(Assignment assignment) throws IOException;
  }

  /** Call it on the RPC handler's thread. */
  public Call(Calls.Request request, List<IndexedRegion> regions) {
    long wanted =
        request.getTimeoutMillis() > 0 ? request.getTimeoutMillis() + GRACE_MILLIS : LONGEST_MILLIS;
    allowedMillis = Math.min(wanted, Internals.rpcMillisLeft() / 10 * 9);
    checkArgument(
        request.getRangesCount() <= MAX_RANGES,
        "A call may name %s key ranges at most",
        MAX_RANGES);
    ByteRanges asked = Messages.ranges(request.getRangesList());
    List<ByteRange> served = new ArrayList<>();
    for (IndexedRegion region : regions) {
      for (ByteRange common :
          region.host().isAvailable() ? asked.within(region.host().keys()) : List.<ByteRange>of()) {
        assignments.add(new Assignment(region, common));
        served.add(common);
      }
    }
    assignments.sort((a, b) -> Bytes.compareTo(a.keys().from(), b.keys().from()));
    regionsMoved = !ByteRanges.of(served).equals(asked);
  }

  /** In key order. */
  public List<Assignment> assignments() {
    return assignments;
  }

  /** Whether work that can stop and go on later should stop. */
  public boolean isSliceOver() {
    return elapsedNanos() > Math.min(SLICE_NANOS, TimeUnit.MILLISECONDS.toNanos(allowedMillis) / 2);
  }

  /** Whether even work that is better not left unfinished should stop. */
  public boolean isPastTwoSlices() {
    return elapsedNanos() > 2 * SLICE_NANOS;
  }

  public long elapsedNanos() {
    return System.nanoTime() - startNanos;
  }

  /** Long work calls this often. It throws if the work is no longer wanted. */
  public void checkpoint(HostRegion region) throws IOException {
    long elapsed = elapsedNanos();
    if (!region.isAvailable()) {
      throw new NotServingRegionException(region + " is closing");
    }
    if (TimeUnit.NANOSECONDS.toMillis(elapsed) > allowedMillis) {
      throw new RefusedException(
          RefusedException.Reason.LIMIT,
          "The work in "
              + region
              + " cannot be split into calls and takes more than "
              + allowedMillis
              + " ms. Narrow the condition, add an index in the wanted order, or raise hbase.rpc.timeout");
    }
    // With no core to spare, a helper would only be put aside while it holds a region.
    Runnable enlist =
        elapsed > HAND_OFF_NANOS && WORKING.get() < MAX_HELPERS ? whenSlow.getAndSet(null) : null;
    if (enlist != null) {
      enlist.run();
    }
  }

  public void noteRegionMoved() {
    regionsMoved = true;
  }

  public Calls.Response.Builder response() {
    return Calls.Response.newBuilder().setRegionsMoved(regionsMoved);
  }

  /**
   * Does {@code work} on each region, in key order; on several threads if {@code parallel} and it
   * proves slow.
   */
  public Calls.Response.Builder serve(boolean parallel, Work work) throws IOException {
    Shift shift = new Shift(work);
    if (parallel) {
      whenSlow.set(() ->
          IntStream.range(
                  0, Math.min(MAX_HELPERS - WORKING.get(), assignments.size() - shift.taken.get()))
              .forEach(helper -> HELPERS.execute(shift)));
    }
    shift.run();
    List<Calls.Part> parts = shift.finish();
    return response().addAllParts(parts);
  }

  private final class Shift implements Runnable {
    private final Work work;
    private final AtomicInteger taken = new AtomicInteger();
    private final CountDownLatch unfinished = new CountDownLatch(assignments.size());
    private final Calls.@Nullable Part[] parts = new Calls.Part[assignments.size()];
    private volatile @Nullable Throwable failure;

    Shift(Work work) {
      this.work = work;
    }

    @Override
    public void run() {
      WORKING.incrementAndGet();
      try {
        takeRegions();
      } finally {
        WORKING.decrementAndGet();
      }
    }

    private void takeRegions() {
      for (int next = taken.getAndIncrement();
          next < parts.length;
          next = taken.getAndIncrement()) {
        try {
          if (failure == null && (next == 0 || !isSliceOver())) {
            checkpoint(assignments.get(next).region().host());
            Calls.Part.Builder part = work.on(assignments.get(next));
            parts[next] = part == null ? null : part.build();
          }
        } catch (NotServingRegionException moved) {
          noteRegionMoved();
        } catch (Throwable e) {
          failure = e;
        } finally {
          unfinished.countDown();
        }
      }
    }

    List<Calls.Part> finish() throws IOException {
      Uninterruptibles.awaitUninterruptibly(unfinished);
      Throwable failed = failure;
      if (failed != null) {
        Throwables.throwIfInstanceOf(failed, IOException.class);
        Throwables.throwIfUnchecked(failed);
      }
      List<Calls.Part> done = new ArrayList<>(parts.length);
      for (Calls.Part part : parts) {
        if (part != null) {
          done.add(part);
        }
      }
      return done;
    }
  }
}
