package dev.sidekey.client.rpc;

import com.google.protobuf.Message;
import com.google.protobuf.RpcChannel;
import dev.sidekey.wire.Calls;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncConnection;

/** Over an {@link AsyncConnection}. No thread waits. */
public final class AsyncTransport implements Transport {
  private final AsyncConnection connection;

  public AsyncTransport(AsyncConnection connection) {
    this.connection = connection;
  }

  @Override
  public CompletableFuture<List<Calls.Response>> send(
      TableName table, List<Calls.Request> requests) {
    return Futures.all(requests.stream().map(request -> call(table, request)).toList());
  }

  private CompletableFuture<Calls.Response> call(TableName table, Calls.Request request) {
    return connection
        .getTable(table)
        .<RpcChannel, Message>coprocessorService(
            channel -> channel,
            (channel, controller, done) ->
                channel.callMethod(
                    Envelopes.METHOD, controller, Envelopes.seal(request), Envelopes.EMPTY, done),
            Envelopes.destination(request))
        // Off HBase's event loop, which must neither decode rows nor run the application's code.
        .thenComposeAsync(envelope -> Futures.call(() -> Envelopes.open(envelope), Runnable::run));
  }

  @Override
  public CompletableFuture<List<HRegionLocation>> locate(TableName table) {
    return connection.getRegionLocator(table).getAllRegionLocations();
  }

  @Override
  public CompletableFuture<Void> pause(long millis) {
    return Futures.after(millis);
  }

  @Override
  public Configuration configuration() {
    return connection.getConfiguration();
  }
}
