package dev.sidekey.it.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Query;
import dev.sidekey.it.Cluster;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** A table as an operator finds it: made and written by the plain HBase client. */
record Orders(Cluster cluster, TableName name) {
  static final Column<String> CITY = Column.text("d:city");
  static final Column<Long> AMOUNT = Column.int64("d:amount");
  static final Index BY_CITY = Index.named("by_city").on(CITY);

  static Orders create(Cluster cluster, int... splits) throws IOException {
    return create(cluster, _ -> {}, splits);
  }

  static Orders create(Cluster cluster, Consumer<TableDescriptorBuilder> settings, int... splits)
      throws IOException {
    TableName name = cluster.uniqueName("orders");
    TableDescriptorBuilder table =
        TableDescriptorBuilder.newBuilder(name)
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"));
    settings.accept(table);
    if (splits.length == 0) {
      cluster.admin().createTable(table.build());
    } else {
      byte[][] keys = IntStream.of(splits).mapToObj(Orders::key).toArray(byte[][]::new);
      cluster.admin().createTable(table.build(), keys);
    }
    return new Orders(cluster, name);
  }

  static byte[] key(int number) {
    return Bytes.toBytes("r%05d".formatted(number));
  }

  static Put order(int number) {
    Put put = CITY.addTo(new Put(key(number)), number % 3 == 0 ? "Lyon" : "Oslo");
    return AMOUNT.addTo(put, (long) number);
  }

  Orders fill(int from, int to) throws IOException {
    return fill(from, to, Orders::order);
  }

  Orders fill(int from, int to, IntFunction<Put> row) throws IOException {
    try (Table table = cluster.connection().getTable(name)) {
      table.put(IntStream.range(from, to).mapToObj(row).toList());
    }
    return this;
  }

  TableDescriptor descriptor() throws IOException {
    return cluster.admin().getDescriptor(name);
  }

  List<Result> scan() throws IOException {
    try (Table table = cluster.connection().getTable(name)) {
      return drain(table.getScanner(new Scan()));
    }
  }

  Query inLyon() {
    return cluster.sidekey().query(name).where(CITY.eq("Lyon"));
  }

  void assertIndexAgreesWithScan() throws IOException {
    List<Result> truth = scan().stream().filter(row -> "Lyon".equals(CITY.valueIn(row))).toList();
    assertThat(keys(drain(inLyon().scan()))).isNotEmpty().isEqualTo(keys(truth));
    assertThat(inLyon().count()).isEqualTo(truth.size());
  }

  static List<Result> drain(ResultScanner scanner) {
    try (scanner) {
      return StreamSupport.stream(scanner.spliterator(), false).toList();
    }
  }

  static List<String> keys(List<Result> rows) {
    return rows.stream().map(row -> Bytes.toStringBinary(row.getRow())).sorted().toList();
  }
}
