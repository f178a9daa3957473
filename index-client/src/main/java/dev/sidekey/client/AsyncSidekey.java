package dev.sidekey.client;

import dev.sidekey.client.query.QuerySpec;
import dev.sidekey.client.rpc.AsyncTransport;
import dev.sidekey.client.rpc.Servers;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncConnection;

/**
 * Queries over an {@link AsyncConnection}. Safe to share between threads; keep one per connection.
 */
public final class AsyncSidekey {
  private final Servers servers;

  private AsyncSidekey(AsyncConnection connection) {
    servers = new Servers(new AsyncTransport(connection));
  }

  /** The connection stays the caller's to close. */
  public static AsyncSidekey on(AsyncConnection connection) {
    return new AsyncSidekey(connection);
  }

  public AsyncQuery query(TableName table) {
    return new AsyncQuery(servers, QuerySpec.of(table));
  }
}
