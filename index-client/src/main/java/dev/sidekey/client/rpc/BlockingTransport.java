package dev.sidekey.client.rpc;

import com.google.protobuf.ServiceException;
import dev.sidekey.shaded.guava.util.concurrent.ThreadFactoryBuilder;
import dev.sidekey.wire.Calls;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Table;

/**
 * Over a {@link Connection}. The caller's thread makes one of the calls itself, to save a hand-off.
 */
public final class BlockingTransport implements Transport {
  private static final int MAX_THREADS = 256;
  private static final ExecutorService CALLERS =
      new ThreadPoolExecutor(
          0,
          MAX_THREADS,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sidekey-call-%d").build(),
          new ThreadPoolExecutor.CallerRunsPolicy());

  private final Connection connection;

  public BlockingTransport(Connection connection) {
    this.connection = connection;
  }

  @Override
  public CompletableFuture<List<Calls.Response>> send(
      TableName table, List<Calls.Request> requests) {
    List<CompletableFuture<Calls.Response>> calls = new ArrayList<>();
    for (Calls.Request request : requests) {
      // HBase gives an Endpoint call no timeout of its own, so a caller with a deadline only waits.
      boolean onThisThread = calls.size() == requests.size() - 1 && request.getTimeoutMillis() == 0;
      calls.add(Futures.call(() -> call(table, request), onThisThread ? Runnable::run : CALLERS));
    }
    CompletableFuture<List<Calls.Response>> all = Futures.all(calls);
    int timeout = requests.get(0).getTimeoutMillis();
    // Waiting here keeps the decoding of rows on the caller's thread.
    return Futures.call(
        () -> Futures.await(timeout == 0 ? all : all.orTimeout(timeout, TimeUnit.MILLISECONDS)),
        Runnable::run);
  }

  private Calls.Response call(TableName name, Calls.Request request) throws IOException {
    try (Table table = connection.getTable(name)) {
      return Envelopes.open(
          table
              .coprocessorService(Envelopes.destination(request))
              .callBlockingMethod(
                  Envelopes.METHOD, null, Envelopes.seal(request), Envelopes.EMPTY));
    } catch (ServiceException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    }
  }

  @Override
  public CompletableFuture<List<HRegionLocation>> locate(TableName table) {
    return Futures.call(
        () -> {
          try (RegionLocator locator = connection.getRegionLocator(table)) {
            return locator.getAllRegionLocations();
          }
        },
        CALLERS);
  }

  @Override
  public CompletableFuture<Void> pause(long millis) {
    return Futures.call(() -> Futures.await(Futures.after(millis)), Runnable::run);
  }

  @Override
  public Configuration configuration() {
    return connection.getConfiguration();
  }
}
