package dev.sidekey.client.rpc;

import dev.sidekey.wire.Calls;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.TableName;

/** The only part of a query that differs between blocking and asynchronous connections. */
public interface Transport {
  /** Sends each request to the server that has the start of its first range, all in parallel. */
  CompletableFuture<List<Calls.Response>> send(TableName table, List<Calls.Request> requests);

  CompletableFuture<List<HRegionLocation>> locate(TableName table);

  CompletableFuture<Void> pause(long millis);

  Configuration configuration();
}
