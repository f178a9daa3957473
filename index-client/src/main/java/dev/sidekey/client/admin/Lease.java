package dev.sidekey.client.admin;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import dev.sidekey.client.rpc.Futures;
import dev.sidekey.client.rpc.Servers;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.shaded.guava.base.Stopwatch;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.Protocol;
import java.io.Closeable;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.slf4j.LoggerFactory;

/** One client's right to change a table's descriptor, which the table's first region grants. */
final class Lease implements Closeable {
  /** How long an optional lease waits for the first region to answer. */
  private static final Duration OPTIONAL_TIMEOUT = Duration.ofSeconds(5);

  private final Servers servers;
  private final TableName table;
  private final boolean isOptional;
  private final long holder = new SecureRandom().nextLong();
  private final Stopwatch sinceAnswer = Stopwatch.createUnstarted();
  private boolean held;
  private boolean isUnavailable;

  private Lease(Servers servers, TableName table, boolean isOptional) {
    this.servers = servers;
    this.table = table;
    this.isOptional = isOptional;
  }

  /** A lease whose operations throw if the first region cannot serve them. */
  static Lease createRequired(Servers servers, TableName table) {
    return new Lease(servers, table, false);
  }

  /**
   * A lease that waits for another holder, but is skipped if the first region fails the call or
   * does not answer within {@link #OPTIONAL_TIMEOUT}.
   */
  static Lease createOptional(Servers servers, TableName table) {
    return new Lease(servers, table, true);
  }

  /**
   * Returns whether the caller may change the descriptor. False while another client has the lease,
   * or the first region has yet to reopen with Sidekey.
   */
  boolean take() throws IOException {
    if (!sinceAnswer.isRunning()) {
      sinceAnswer.start();
    }
    held = ask(false);
    if (isOptional) {
      return held || isUnavailable || sinceAnswer.elapsed().compareTo(OPTIONAL_TIMEOUT) > 0;
    }
    if (sinceAnswer.elapsed().toMillis() > 2 * Protocol.LEASE_MILLIS) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "Table "
              + table
              + " has Sidekey, but its first region does not run it. Is hbase.coprocessor.user.enabled false?");
    }
    return held;
  }

  void renew() throws IOException {
    if (held) {
      ask(false);
    }
  }

  @Override
  public void close() throws IOException {
    if (held) {
      ask(true);
    }
  }

  private boolean ask(boolean release) throws IOException {
    try {
      return sendRequest(release);
    } catch (IOException | RuntimeException e) {
      // NO_INDEX: the region runs no Sidekey, yet or any more.
      if (e instanceof RefusedException refusal
          && refusal.reason() == RefusedException.Reason.NO_INDEX) {
        return false;
      }
      if (!isOptional
          || e instanceof AccessDeniedException
          || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      LoggerFactory.getLogger(Lease.class)
          .info("Changing table {} without its descriptor lease: {}", table, e.toString());
      isUnavailable = true;
      return false;
    }
  }

  private boolean sendRequest(boolean release) throws IOException {
    Calls.Request call =
        Calls.Request.newBuilder()
            .setLease(Calls.Lease.newBuilder().setHolder(holder).setRelease(release))
            .build();
    AtomicBoolean granted = new AtomicBoolean();
    Futures.await(
        servers
            .begin(table, isOptional ? OPTIONAL_TIMEOUT : null)
            .gather(
                ByteRanges.of(ByteRange.only(HConstants.EMPTY_START_ROW)),
                call,
                part -> granted.set(part.getLeaseGranted())));
    sinceAnswer.reset().start();
    return granted.get();
  }
}
