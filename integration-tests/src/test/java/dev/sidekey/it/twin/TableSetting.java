package dev.sidekey.it.twin;

import java.util.function.Consumer;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.DateTieredStoreEngine;
import org.apache.hadoop.hbase.regionserver.DefaultStoreEngine;
import org.apache.hadoop.hbase.regionserver.StoreEngine;
import org.apache.hadoop.hbase.regionserver.StripeStoreEngine;
import org.apache.hadoop.hbase.regionserver.compactions.FIFOCompactionPolicy;
import org.apache.hadoop.hbase.util.Bytes;

/** The settings under which the twins are compared. */
enum TableSetting {
  DEFAULTS,
  VERSIONS_AND_KEEP_DELETED_CELLS,
  TTL_AND_MIN_VERSIONS,
  DATE_TIERED_COMPACTION,
  STRIPE_COMPACTION,
  FIFO_COMPACTION,
  SKIP_WAL_AND_REPLICATION_SCOPE;

  TableDescriptor createDescriptor(TableName name) {
    // A compaction changes what a raw scan returns, so none may start at an arbitrary time.
    TableDescriptorBuilder table =
        TableDescriptorBuilder.newBuilder(name)
            .setValue("hbase.server.compactchecker.interval.multiplier", "1000000000");
    Consumer<ColumnFamilyDescriptorBuilder> familySettings =
        switch (this) {
          case DEFAULTS -> _ -> {};
          case VERSIONS_AND_KEEP_DELETED_CELLS ->
              family -> family.setMaxVersions(3).setKeepDeletedCells(KeepDeletedCells.TRUE);
          case TTL_AND_MIN_VERSIONS ->
              family -> family.setMaxVersions(2).setMinVersions(1).setTimeToLive(getTtlSeconds());
          case DATE_TIERED_COMPACTION -> {
            table.setValue(
                StoreEngine.STORE_ENGINE_CLASS_KEY, DateTieredStoreEngine.class.getName());
            yield family -> family.setMaxVersions(2);
          }
          case STRIPE_COMPACTION -> {
            table.setValue(StoreEngine.STORE_ENGINE_CLASS_KEY, StripeStoreEngine.class.getName());
            yield _ -> {};
          }
          case FIFO_COMPACTION -> {
            table
                .setValue(
                    DefaultStoreEngine.DEFAULT_COMPACTION_POLICY_CLASS_KEY,
                    FIFOCompactionPolicy.class.getName())
                .setValue("hbase.hstore.blockingStoreFiles", "1000");
            yield family -> family.setTimeToLive(getTtlSeconds());
          }
          case SKIP_WAL_AND_REPLICATION_SCOPE -> {
            table.setDurability(Durability.SKIP_WAL);
            yield family -> family.setScope(HConstants.REPLICATION_SCOPE_GLOBAL);
          }
        };
    for (String familyName : TwinSchema.FAMILIES) {
      var family = ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(familyName));
      familySettings.accept(family);
      table.setColumnFamily(family.build());
    }
    return table.build();
  }

  private static int getTtlSeconds() {
    return Math.toIntExact((System.currentTimeMillis() - TwinSchema.EXPIRY_TIMESTAMP) / 1000);
  }
}
