package dev.sidekey.client.table;

import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.BufferedMutatorParams;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Table;

/** Opens tables under the application's own keys. */
public final class KeyedTables {
  private final Connection connection;
  private final Layouts layouts;

  public KeyedTables(Connection connection) {
    this.connection = connection;
    this.layouts = new Layouts(connection);
  }

  public Table table(TableName table) throws IOException {
    return table(table, layouts.of(table));
  }

  public Table table(TableName table, KeyLayout layout) throws IOException {
    Table stored = connection.getTable(table);
    return switch (layout.kind()) {
      case PLAIN -> stored;
      case RANDOM_SALT -> new SaltedTable(connection, stored, layout);
      case HASH, HASH_PREFIX, REVERSE, REVERSE_BINARY -> new KeyedTable(connection, stored, layout);
    };
  }

  public BufferedMutator mutator(TableName table) throws IOException {
    return mutator(new BufferedMutatorParams(table), layouts.of(table));
  }

  public BufferedMutator mutator(BufferedMutatorParams params, KeyLayout layout)
      throws IOException {
    return switch (layout.kind()) {
      case PLAIN -> connection.getBufferedMutator(params);
      case RANDOM_SALT -> new SaltedMutator(connection, params, layout);
      case HASH, HASH_PREFIX, REVERSE, REVERSE_BINARY ->
          new KeyedMutator(connection, params, layout);
    };
  }
}
