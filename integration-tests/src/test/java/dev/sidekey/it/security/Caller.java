package dev.sidekey.it.security;

import dev.sidekey.bytes.ByteRanges;
import dev.sidekey.client.Sidekey;
import dev.sidekey.client.rpc.BlockingTransport;
import dev.sidekey.client.rpc.Futures;
import dev.sidekey.client.rpc.Servers;
import dev.sidekey.wire.Calls;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.security.User;

/** A user who has logged in. */
record Caller(User user, Connection connection) {
  String name() {
    return user.getShortName();
  }

  Sidekey sidekey() {
    return Sidekey.on(connection);
  }

  /** Asks the table's regions directly. {@link Sidekey} would be stopped at the master first. */
  List<Calls.Part> call(TableName table, Calls.Request.Builder request) throws IOException {
    List<Calls.Part> parts = new ArrayList<>();
    Futures.await(
        new Servers(new BlockingTransport(connection))
            .begin(table, null)
            .gather(ByteRanges.ALL, request.build(), parts::add));
    return parts;
  }
}
