package dev.sidekey.it.security;

import dev.sidekey.client.Sidekey;
import dev.sidekey.it.Cluster;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.security.access.AccessController;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.util.Bytes;

/** A table of two regions, whose indexes mix its three families. Family h keeps three versions. */
record Staff(Cluster cluster, TableName name) {
  static final Column<String> CITY = Column.text("d:city");
  static final Column<String> NAME = Column.text("d:name");
  static final Column<Long> SALARY = Column.int64("e:salary");
  static final Column<Long> GRADE = Column.int64("h:grade");
  static final int ROWS = 60;

  private static final List<Index> INDEXES =
      List.of(
          Index.named("by_city").on(CITY).include(NAME, SALARY),
          Index.named("by_name").on(NAME, SALARY.desc()),
          Index.named("by_salary").on(SALARY),
          Index.named("by_grade").on(GRADE));

  /**
   * As on a cluster with permissions alone. Labels would put a filter on every read, and leave the
   * paths that trust entries untested.
   */
  static Staff withoutLabels(SecuredCluster secured, Map<String, String> values)
      throws IOException {
    Map<String, String> all = new HashMap<>(values);
    all.put(SecuredCluster.REGION_OBSERVERS, AccessController.class.getName());
    return create(secured.cluster(), all);
  }

  static Staff withLabels(SecuredCluster secured) throws IOException {
    return create(secured.cluster(), Map.of());
  }

  private static Staff create(Cluster cluster, Map<String, String> values) throws IOException {
    TableName name = cluster.uniqueName("staff");
    var table =
        TableDescriptorBuilder.newBuilder(name)
            .setColumnFamily(Sidekey.dataFamily("d"))
            .setColumnFamily(Sidekey.dataFamily("e"))
            .setColumnFamily(
                ColumnFamilyDescriptorBuilder.newBuilder(GRADE.familyBytes())
                    .setMaxVersions(3)
                    .build());
    values.forEach(table::setValue);
    cluster.sidekey().createTable(table.build(), KeyLayout.plain().regions(2), List.of(), INDEXES);
    return new Staff(cluster, name);
  }

  /** Even numbers are in one region, and odd ones in the other. */
  static byte[] key(int number) {
    return Bytes.add(new byte[] {(byte) (number % 2 * 0x80)}, Bytes.toBytes("row" + number));
  }

  static Put person(int number) {
    Put put = CITY.addTo(new Put(key(number)), "city " + number % 5);
    NAME.addTo(put, "name " + number % 20);
    return GRADE.addTo(SALARY.addTo(put, 1000L + number * 37 % 100), number % 3L);
  }

  /** Writes as a superuser. */
  Staff put(int from, int to, IntFunction<Put> row) throws IOException {
    try (var table = cluster.connection().getTable(name)) {
      table.put(IntStream.range(from, to).mapToObj(row).toList());
    }
    return this;
  }

  Staff fill() throws IOException {
    return put(0, ROWS, Staff::person);
  }

  Permission.Builder table() {
    return Permission.newBuilder(name);
  }

  Permission.Builder familyOf(Column<?> column) {
    return table().withFamily(column.familyBytes());
  }

  Permission.Builder only(Column<?> column) {
    return familyOf(column).withQualifier(column.qualifierBytes());
  }
}
