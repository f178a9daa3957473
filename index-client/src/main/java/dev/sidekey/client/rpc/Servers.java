package dev.sidekey.client.rpc;

import static java.util.Objects.requireNonNull;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.wire.Calls;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** A cluster's RegionServers, with what is remembered of where each table's regions are. */
public final class Servers {
  private final Transport transport;
  private final long patienceMillis;
  private final ConcurrentMap<TableName, RegionMap> regionMaps = new ConcurrentHashMap<>();

  private final ConcurrentMap<TableName, KeyLayout> layouts = new ConcurrentHashMap<>();

  public Servers(Transport transport) {
    this.transport = transport;
    this.patienceMillis =
        transport
            .configuration()
            .getLong(
                HConstants.HBASE_CLIENT_OPERATION_TIMEOUT,
                HConstants.DEFAULT_HBASE_CLIENT_OPERATION_TIMEOUT);
  }

  /** Begins an operation on {@code table}; without a timeout it may take as long as it advances. */
  public Fanout begin(TableName table, @Nullable Duration timeout) {
    return new Fanout(this, table, timeout);
  }

  Transport transport() {
    return transport;
  }

  /** How long to keep asking for keys that no server has. */
  long patienceMillis() {
    return patienceMillis;
  }

  CompletableFuture<RegionMap> regions(TableName table) {
    RegionMap known = regionMaps.get(table);
    return known != null
        ? CompletableFuture.completedFuture(known)
        : transport
            .locate(table)
            .thenApply(locations ->
                requireNonNull(regionMaps.compute(table, (name, old) -> new RegionMap(locations))));
  }

  /** The table's layout when it was last seen; it may have been created anew since. */
  CompletableFuture<KeyLayout> likelyLayout(TableName table) {
    KeyLayout known = layouts.get(table);
    if (known != null) {
      return CompletableFuture.completedFuture(known);
    }
    Fanout fanout = begin(table, null);
    Calls.Request describe =
        Calls.Request.newBuilder().setDescribe(Calls.Describe.getDefaultInstance()).build();
    return fanout
        .send(
            List.of(fanout.request(describe, List.of(ByteRange.only(HConstants.EMPTY_START_ROW)))))
        .thenApply(
            responses -> noteLayout(table, KeyLayout.parse(responses.get(0).getKeyLayout())));
  }

  KeyLayout noteLayout(TableName table, KeyLayout layout) {
    layouts.put(table, layout);
    return layout;
  }

  void forgetRegions(TableName table) {
    regionMaps.remove(table);
  }
}
