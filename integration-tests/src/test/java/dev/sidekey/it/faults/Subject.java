package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.key;
import static dev.sidekey.it.faults.Fixtures.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Query;
import dev.sidekey.client.RegionStatus;
import dev.sidekey.client.Sidekey;
import dev.sidekey.client.Verification;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.model.Field;
import dev.sidekey.it.model.Probe;
import dev.sidekey.it.model.Row;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;

/** One scenario's table. It is written through the plain HBase client, and judged by a scan. */
record Subject(Cluster cluster, TableName name) {
  static Subject create(Cluster cluster, Index... indexes) throws IOException {
    return create(cluster, _ -> {}, indexes);
  }

  static Subject create(
      Cluster cluster, Consumer<TableDescriptorBuilder> settings, Index... indexes)
      throws IOException {
    TableDescriptor table = descriptor(cluster, settings);
    cluster.sidekey().createTable(table, KeyLayout.plain(), List.of(), List.of(indexes));
    return new Subject(cluster, table.getTableName());
  }

  /** A table that knows nothing of Sidekey. */
  static Subject plain(Cluster cluster, Consumer<TableDescriptorBuilder> settings, String... splits)
      throws IOException {
    TableDescriptor table = descriptor(cluster, settings);
    if (splits.length == 0) {
      cluster.admin().createTable(table);
    } else {
      cluster.admin().createTable(table, Bytes.toByteArrays(splits));
    }
    return new Subject(cluster, table.getTableName());
  }

  static ColumnFamilyDescriptorBuilder family(String name) {
    return ColumnFamilyDescriptorBuilder.newBuilder(bytes(name));
  }

  private static TableDescriptor descriptor(
      Cluster cluster, Consumer<TableDescriptorBuilder> settings) {
    TableDescriptorBuilder table =
        TableDescriptorBuilder.newBuilder(cluster.uniqueName("faults"))
            .setColumnFamily(Sidekey.dataFamily("d"))
            .setColumnFamily(family("v").setMaxVersions(3).build());
    settings.accept(table);
    return table.build();
  }

  Table open() throws IOException {
    return cluster.connection().getTable(name);
  }

  Query query() {
    return cluster.sidekey().query(name);
  }

  /** One call for each, in order. */
  void write(Mutation... mutations) throws Exception {
    for (Mutation mutation : mutations) {
      batch(List.of(mutation));
    }
  }

  void batch(List<? extends Mutation> mutations) throws Exception {
    try (Table table = open()) {
      table.batch(mutations, new Object[mutations.size()]);
    }
  }

  <T> void fill(List<String> rows, Field<T> field, T value) throws Exception {
    batch(rows.stream().map(row -> Fixtures.put(row, field, value)).toList());
  }

  void split(String key) throws Exception {
    cluster.split(name, bytes(key));
  }

  HRegion regionOf(String key) {
    return cluster.regionOf(name, bytes(key));
  }

  void alter(Consumer<TableDescriptorBuilder> change) throws IOException {
    var table = TableDescriptorBuilder.newBuilder(cluster.admin().getDescriptor(name));
    change.accept(table);
    cluster.admin().modifyTable(table.build());
  }

  List<Result> scan() throws IOException {
    return scan(new Scan());
  }

  List<Result> scan(Scan scan) throws IOException {
    try (Table table = open()) {
      return Row.drain(table.getScanner(scan));
    }
  }

  /** The state of each index in each region. */
  List<RegionStatus.IndexState> states() throws IOException {
    return cluster.sidekey().status(name).stream()
        .flatMap(region -> region.indexes().stream())
        .toList();
  }

  boolean isBuilt() throws IOException {
    return states().stream().allMatch(RegionStatus.IndexState::built);
  }

  long rowsScannedToCount(Probe probe) throws IOException {
    return probe.query(query()).analyzeCount().cost().rowsScanned();
  }

  /** Checks rows, pages, keys, selected columns and counts as the table is now. */
  void expectNow(Expectation... expectations) throws IOException {
    expect("at once", expectations);
  }

  /** Checks now, after a flush and after a major compaction, then verifies every index. */
  void expectAlways(Expectation... expectations) throws Exception {
    expectNow(expectations);
    cluster.flush(name);
    expect("after a flush", expectations);
    cluster.awaitIndexes(name);
    cluster.majorCompact(name);
    expect("after a major compaction", expectations);
    for (Expectation expectation : expectations) {
      assertThat(rowsScannedToCount(expectation.probe()))
          .as("rows scanned for %s", expectation.probe())
          .isZero();
    }
    verify();
  }

  void verify() throws IOException {
    for (Index index : cluster.sidekey().indexes(name)) {
      Verification found = cluster.sidekey().verify(name, index.name());
      assertThat(found.isConsistent()).as("%s", found).isTrue();
    }
  }

  private void expect(String when, Expectation... expectations) throws IOException {
    List<Result> table = scan();
    for (Expectation expectation : expectations) {
      Probe probe = expectation.probe();
      List<String> keys = probe.expected(Probe.Form.KEYS, table).stream().map(Row::key).toList();
      expectation
          .rows()
          .ifPresent(
              rows -> assertThat(keys).as("the scan for %s %s", probe, when).isEqualTo(rows));
      for (Probe.Form form : probe.forms()) {
        assertThat(probe.ask(form, query()))
            .as("%s of %s %s", form, probe, when)
            .isEqualTo(probe.expected(form, table));
      }
      assertThat(probe.count(query())).as("count of %s %s", probe, when).isEqualTo(keys.size());
    }
  }
}
