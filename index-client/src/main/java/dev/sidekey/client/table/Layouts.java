package dev.sidekey.client.table;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import dev.sidekey.catalog.Catalog;
import dev.sidekey.client.rpc.BlockingTransport;
import dev.sidekey.client.rpc.Fanout;
import dev.sidekey.client.rpc.Futures;
import dev.sidekey.client.rpc.Servers;
import dev.sidekey.client.rpc.Share;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.wire.Calls;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;

/**
 * Finds a table's layout. None is remembered, since a table may be dropped and created again with
 * another. A region on any server is asked, which spreads the load and needs no permission.
 */
final class Layouts {
  private static final Calls.Request DESCRIBE =
      Calls.Request.newBuilder().setDescribe(Calls.Describe.getDefaultInstance()).build();

  private final Connection connection;
  private final Servers servers;

  Layouts(Connection connection) {
    this.connection = connection;
    this.servers = new Servers(new BlockingTransport(connection));
  }

  KeyLayout of(TableName table) throws IOException {
    try {
      return fromARegion(table);
    } catch (RefusedException refusal) {
      if (refusal.reason() != RefusedException.Reason.NO_INDEX) {
        throw refusal;
      }
      // Sidekey is not on the table. Its coprocessor may have been removed by hand.
      try (Admin admin = connection.getAdmin()) {
        return Catalog.layout(admin.getDescriptor(table));
      }
    }
  }

  private KeyLayout fromARegion(TableName table) throws IOException {
    Fanout fanout = servers.begin(table, null);
    List<Share> shares = Futures.await(fanout.divider()).apply(ByteRanges.ALL);
    Share any = shares.get(ThreadLocalRandom.current().nextInt(shares.size()));
    List<ByteRange> oneKey = List.of(ByteRange.only(any.ranges().get(0).from()));
    List<Calls.Response> responses =
        Futures.await(fanout.send(List.of(fanout.request(DESCRIBE, oneKey))));
    return KeyLayout.parse(responses.get(0).getKeyLayout());
  }
}
