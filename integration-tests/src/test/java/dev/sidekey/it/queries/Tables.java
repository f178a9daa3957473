package dev.sidekey.it.queries;

import dev.sidekey.client.Sidekey;
import dev.sidekey.it.Cluster;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** Tables with the family d, which keeps one version, and e, which keeps three. */
final class Tables {
  static final byte[] D = Bytes.toBytes("d");
  static final byte[] E = Bytes.toBytes("e");

  private Tables() {}

  static TableName create(Cluster cluster, KeyLayout layout, List<Index> indexes)
      throws IOException {
    TableName name = cluster.uniqueName("queries");
    cluster
        .sidekey()
        .createTable(
            TableDescriptorBuilder.newBuilder(name)
                .setColumnFamily(Sidekey.dataFamily("d"))
                .setColumnFamily(
                    ColumnFamilyDescriptorBuilder.newBuilder(E).setMaxVersions(3).build())
                .setCoprocessor(CallWatcher.class.getName())
                .build(),
            layout,
            List.of(),
            indexes);
    return name;
  }

  static void fill(Cluster cluster, TableName table, int rows, IntFunction<Put> row)
      throws IOException {
    try (var writer = cluster.sidekey().bufferedMutator(table)) {
      for (int i = 0; i < rows; i++) {
        writer.mutate(row.apply(i));
      }
    }
  }

  /** Closes the table. */
  static List<Result> scan(Table table, Scan scan) throws IOException {
    try (table;
        ResultScanner scanner = table.getScanner(scan)) {
      List<Result> rows = new ArrayList<>();
      scanner.forEach(rows::add);
      return rows;
    }
  }

  static List<String> keys(Iterable<Result> rows) {
    List<String> keys = new ArrayList<>();
    rows.forEach(row -> keys.add(Bytes.toStringBinary(row.getRow())));
    return keys;
  }
}
