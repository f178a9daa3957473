package dev.sidekey.it.operations;

import static dev.sidekey.it.operations.Orders.AMOUNT;
import static dev.sidekey.it.operations.Orders.BY_CITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.wire.Protocol;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.DataTieringManager;
import org.apache.hadoop.hbase.regionserver.DateTieredStoreEngine;
import org.apache.hadoop.hbase.regionserver.DefaultStoreEngine;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.StoreEngine;
import org.apache.hadoop.hbase.regionserver.compactions.FIFOCompactionPolicy;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The index family has the same descriptor on every table, and the master accepts it on each. */
@ClusterTest
record IndexFamilyDescriptorTest(Cluster cluster) {
  private static final Index BY_AMOUNT = Index.named("by_amount").on(AMOUNT);

  @ParameterizedTest
  @MethodSource("listCompactionSettings")
  void aTableWithItsOwnCompactionIsIndexed(Map<String, String> tableValues) throws Exception {
    ColumnFamilyDescriptor dataFamily =
        ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("d")).setTimeToLive(86_400).build();
    Orders orders =
        Orders.create(
                cluster,
                table -> tableValues.forEach(table.modifyColumnFamily(dataFamily)::setValue))
            .fill(0, 30);

    cluster.sidekey().createIndex(orders.name(), BY_CITY);

    orders.fill(30, 60).assertIndexAgreesWithScan();
    assertThat(getIndexFamily(orders.name())).isEqualTo(createExpectedFamily());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theNextIndexChangeNormalizesAnOlderFamily(boolean dropsIndex) throws Exception {
    Orders orders = Orders.create(cluster).fill(0, 30);
    cluster.sidekey().createIndex(orders.name(), BY_CITY);
    if (dropsIndex) {
      cluster.sidekey().createIndex(orders.name(), BY_AMOUNT);
    }
    ColumnFamilyDescriptor expected = getIndexFamily(orders.name());
    cluster
        .admin()
        .modifyColumnFamily(orders.name(), createOlderFamily(expected, System.currentTimeMillis()));
    orders.assertIndexAgreesWithScan();

    if (dropsIndex) {
      cluster.sidekey().dropIndex(orders.name(), BY_AMOUNT.name());
    } else {
      cluster.sidekey().createIndex(orders.name(), BY_AMOUNT);
    }

    assertThat(getIndexFamily(orders.name())).isEqualTo(expected);
    orders.assertIndexAgreesWithScan();
  }

  @Test
  void anAttachmentWhoseClientDiedIsFinishedByTheNext() throws Exception {
    ColumnFamilyDescriptor expected = createExpectedFamily();
    Orders orders = Orders.create(cluster).fill(0, 30);
    long addedAt = System.currentTimeMillis() - Protocol.LEASE_MILLIS;
    cluster.admin().addColumnFamily(orders.name(), createOlderFamily(expected, addedAt));

    cluster.sidekey().createIndex(orders.name(), BY_CITY);

    assertThat(getIndexFamily(orders.name())).isEqualTo(expected);
    orders.assertIndexAgreesWithScan();
  }

  static Stream<Arguments> listCompactionSettings() {
    return Stream.of(
        argumentSet(
            "FIFO",
            Map.of(
                DefaultStoreEngine.DEFAULT_COMPACTION_POLICY_CLASS_KEY,
                FIFOCompactionPolicy.class.getName(),
                HStore.BLOCKING_STOREFILES_KEY,
                "1000")),
        argumentSet(
            "date-tiered, with data tiering",
            Map.of(
                StoreEngine.STORE_ENGINE_CLASS_KEY,
                DateTieredStoreEngine.class.getName(),
                DataTieringManager.DATATIERING_KEY,
                "TIME_RANGE")));
  }

  /** As release 0.1.0 stored it: with a timestamp, and without configuration. */
  private static ColumnFamilyDescriptor createOlderFamily(
      ColumnFamilyDescriptor family, long addedAt) {
    ColumnFamilyDescriptorBuilder older = ColumnFamilyDescriptorBuilder.newBuilder(family);
    family.getConfiguration().keySet().forEach(older::removeConfiguration);
    return older.setValue(Catalog.FAMILY_ADDED_AT, Long.toString(addedAt)).build();
  }

  private ColumnFamilyDescriptor createExpectedFamily() throws IOException {
    TableName name = cluster.uniqueName("created");
    cluster.sidekey().createTable(name, KeyLayout.plain(), "d");
    return getIndexFamily(name);
  }

  private ColumnFamilyDescriptor getIndexFamily(TableName name) throws IOException {
    return cluster.admin().getDescriptor(name).getColumnFamily(Bytes.toBytes(Catalog.INDEX_FAMILY));
  }
}
