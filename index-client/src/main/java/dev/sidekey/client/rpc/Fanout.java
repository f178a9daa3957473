package dev.sidekey.client.rpc;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.shaded.guava.primitives.Ints;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.KeyScope;
import dev.sidekey.wire.Messages;
import dev.sidekey.wire.Protocol;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.exceptions.TimeoutIOException;
import org.apache.hadoop.hbase.exceptions.UnknownProtocolException;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one operation, made in rounds of at most one per server. Each response names the
 * ranges that it covers, and the caller asks again for the rest.
 */
public final class Fanout {
  private static final long FIRST_PAUSE_MILLIS = 4;
  private static final long LONGEST_PAUSE_MILLIS = 1000;

  /** A busy server is asked again for this long before its refusal goes to the caller. */
  private static final long BUSY_PATIENCE_MILLIS = 2000;

  private static final int ROUND_BYTES = 32 << 20;
  private static final int LARGEST_PAGE_BYTES = 8 << 20;
  private static final int SMALLEST_PAGE_BYTES = 64 << 10;

  private final Servers servers;
  private final TableName table;
  private final @Nullable Duration timeout;
  private final long startNanos = System.nanoTime();
  private final Tally tally = new Tally();
  private int serverCount = 1;
  private long stalledMillis;

  /** Until the first round, the condition whose tests of the row key say whom to ask. */
  private @Nullable Condition keyTests;

  private ByteRanges ruledOut = ByteRanges.NONE;

  Fanout(Servers servers, TableName table, @Nullable Duration timeout) {
    this.servers = servers;
    this.table = table;
    this.timeout = timeout;
  }

  /**
   * Has the first round ask only where the condition's row keys should be. That is a guess from the
   * layout last seen: only the servers' answers rule other keys out.
   */
  public Fanout narrowedBy(Condition condition) {
    keyTests = KeyScope.isNarrowedBy(condition) ? condition : null;
    return this;
  }

  /** Keys that the servers have said cannot match. */
  public ByteRanges ruledOut() {
    return ruledOut;
  }

  public Tally tally() {
    return tally;
  }

  /**
   * The size of page that keeps a round's responses within bounds, however many servers there are.
   */
  public int pageBytes() {
    return Ints.constrainToRange(
        ROUND_BYTES / serverCount, SMALLEST_PAGE_BYTES, LARGEST_PAGE_BYTES);
  }

  /** A function that divides key ranges among the servers. */
  public CompletableFuture<Function<ByteRanges, List<Share>>> divider() {
    Condition tests = keyTests;
    keyTests = null;
    CompletableFuture<Function<ByteRanges, List<Share>>> divider =
        withinTimeout(servers.regions(table))
            .thenApply(regions -> {
              serverCount = regions.serverCount();
              return regions::divide;
            });
    return tests == null
        ? divider
        : divider.thenCombine(
            withinTimeout(servers.likelyLayout(table)),
            (divide, layout) -> {
              ByteRanges likely = KeyScope.of(tests, layout).toAsk();
              return ranges -> {
                ByteRanges narrowed = ranges.intersect(likely);
                return divide.apply(narrowed.isEmpty() ? ranges : narrowed);
              };
            });
  }

  public Calls.Request request(Calls.Request call, List<ByteRange> ranges) {
    Calls.Request.Builder request = call.toBuilder().setVersion(Protocol.VERSION);
    ranges.forEach(range -> request.addRanges(Messages.of(range)));
    return request
        .setTimeoutMillis(
            timeout == null ? 0 : Math.max(1, Ints.saturatedCast(millisLeft(timeout))))
        .build();
  }

  /** One round. If it covers nothing, it pauses before it completes. */
  public CompletableFuture<List<Calls.Response>> send(List<Calls.Request> requests) {
    if (timeout != null && millisLeft(timeout) <= 0) {
      return CompletableFuture.failedFuture(Futures.cause(new TimeoutException()));
    }
    return withinTimeout(servers.transport().send(table, requests))
        .thenCompose(responses -> review(requests, responses));
  }

  /** Repeats {@code call} until each key of {@code ranges} has been covered by exactly one part. */
  public CompletableFuture<Void> gather(
      ByteRanges ranges, Calls.Request call, Consumer<Calls.Part> consumer) {
    ByteRanges[] pending = {ranges};
    return Futures.repeatWhile(
        () -> !pending[0].isEmpty(),
        () ->
            divider()
                .thenCompose(divider ->
                    send(
                        divider.apply(pending[0]).stream()
                            .map(share -> request(call, share.ranges()))
                            .toList()))
                .thenAccept(responses -> {
                  responses.forEach(response -> response.getPartsList().forEach(consumer));
                  pending[0] = pending[0].minus(covered(responses)).minus(ruledOut);
                }));
  }

  public static ByteRanges covered(List<Calls.Response> responses) {
    List<ByteRange> covered = new ArrayList<>();
    responses.forEach(response ->
        response.getPartsList().forEach(part -> covered.add(Messages.range(part.getCovered()))));
    return ByteRanges.of(covered);
  }

  private CompletableFuture<List<Calls.Response>> review(
      List<Calls.Request> requests, List<Calls.Response> responses) {
    boolean advanced = false;
    for (Calls.Response response : responses) {
      if (response.hasRefusal()) {
        RefusedException.Reason reason =
            RefusedException.Reason.valueOf(response.getRefusal().getReason());
        if (reason != RefusedException.Reason.BUSY || stalledMillis > BUSY_PATIENCE_MILLIS) {
          return CompletableFuture.failedFuture(
              new RefusedException(reason, response.getRefusal().getMessage()));
        }
      }
      if (response.getRuledOutCount() > 0) {
        ruledOut = Messages.ranges(response.getRuledOutList());
        servers.noteLayout(table, KeyLayout.parse(response.getKeyLayout()));
      }
      if (response.getRegionsMoved()) {
        servers.forgetRegions(table);
      }
      tally.add(response);
      advanced |= response.getPartsCount() > 0;
    }
    if (advanced) {
      stalledMillis = 0;
      return CompletableFuture.completedFuture(responses);
    }
    if (stalledMillis > servers.patienceMillis()) {
      return CompletableFuture.failedFuture(
          new TimeoutIOException(
              "No server has served keys "
                  + Messages.range(requests.get(0).getRanges(0))
                  + " of "
                  + table
                  + " for "
                  + stalledMillis
                  + " ms"));
    }
    long longest = Math.min(Math.max(FIRST_PAUSE_MILLIS, stalledMillis), LONGEST_PAUSE_MILLIS);
    // At random, so that clients who were turned away together do not return together.
    long pause = ThreadLocalRandom.current().nextLong(longest / 2, longest + 1);
    stalledMillis += pause;
    return servers
        .transport()
        .pause(timeout == null ? pause : Math.min(pause, millisLeft(timeout)))
        .thenApply(paused -> responses);
  }

  private <T> CompletableFuture<T> withinTimeout(CompletableFuture<T> future) {
    return (timeout == null ? future : future.orTimeout(millisLeft(timeout), TimeUnit.MILLISECONDS))
        .exceptionallyCompose(
            failure -> CompletableFuture.failedFuture(explained(Futures.cause(failure))));
  }

  private Throwable explained(Throwable failure) {
    servers.forgetRegions(table);
    return failure instanceof UnknownProtocolException
        ? new RefusedException(
            RefusedException.Reason.NO_INDEX,
            "Table "
                + table
                + " has no Sidekey index, and only a first one puts Sidekey on it: sidekey index create "
                + table
                + " NAME FAMILY:QUALIFIER:TYPE")
        : failure;
  }

  private long millisLeft(Duration allowed) {
    return allowed.minusNanos(System.nanoTime() - startNanos).toMillis();
  }
}
