package dev.sidekey.embedded;

import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.SnapshotDescription;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.coprocessor.CoreCoprocessor;
import org.apache.hadoop.hbase.coprocessor.HasMasterServices;
import org.apache.hadoop.hbase.coprocessor.MasterCoprocessor;
import org.apache.hadoop.hbase.coprocessor.MasterCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.MasterObserver;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.master.MasterFileSystem;
import org.apache.hadoop.hbase.master.MasterServices;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.snapshot.SnapshotDescriptionUtils;
import org.apache.hadoop.hbase.snapshot.SnapshotManifest;

/**
 * Refuses a new table, family or region that exceeds the {@link Capacity} of this JVM. Public only
 * because HBase creates it by name.
 */
@CoreCoprocessor
public final class CapacityObserver implements MasterCoprocessor, MasterObserver {
  private final Capacity capacity = Capacity.ofThisJvm();

  @Override
  public Optional<MasterObserver> getMasterObserver() {
    return Optional.of(this);
  }

  @Override
  public void preCreateTable(
      ObserverContext<MasterCoprocessorEnvironment> context,
      TableDescriptor table,
      RegionInfo[] regions)
      throws IOException {
    checkAddition(getMaster(context), table, regions.length * countStoresPerRegion(table));
  }

  @Override
  public TableDescriptor preModifyTable(
      ObserverContext<MasterCoprocessorEnvironment> context,
      TableName name,
      TableDescriptor current,
      TableDescriptor next)
      throws IOException {
    MasterServices master = getMaster(context);
    checkAddition(master, next, countStores(master, next) - countStores(master, current));
    return next;
  }

  @Override
  public void preSplitRegion(
      ObserverContext<MasterCoprocessorEnvironment> context, TableName name, byte[] splitRow)
      throws IOException {
    MasterServices master = getMaster(context);
    TableDescriptor table = master.getTableDescriptors().get(name);
    checkAddition(master, table, countStoresPerRegion(table));
  }

  @Override
  public void preCloneSnapshot(
      ObserverContext<MasterCoprocessorEnvironment> context,
      SnapshotDescription snapshot,
      TableDescriptor table)
      throws IOException {
    MasterServices master = getMaster(context);
    MasterFileSystem files = master.getMasterFileSystem();
    SnapshotManifest manifest =
        SnapshotManifest.open(
            master.getConfiguration(),
            files.getFileSystem(),
            SnapshotDescriptionUtils.getCompletedSnapshotDir(
                snapshot.getName(), files.getRootDir()),
            ProtobufUtil.createHBaseProtosSnapshotDesc(snapshot));
    checkAddition(
        master, table, manifest.getRegionManifests().size() * countStoresPerRegion(table));
  }

  private void checkAddition(MasterServices master, TableDescriptor table, long addedCount)
      throws IOException {
    if (table.getTableName().isSystemTable()) {
      return;
    }
    long storeCount =
        master.getTableDescriptors().getAll().values().stream()
            .filter(existing -> !existing.getTableName().isSystemTable())
            .mapToLong(existing -> countStores(master, existing))
            .sum();
    capacity.checkAddition(table.getTableName(), storeCount, addedCount);
  }

  /** Counts the stores of a disabled table too, since it may be enabled again. */
  private static long countStores(MasterServices master, TableDescriptor table) {
    long regionCount =
        master
            .getAssignmentManager()
            .getRegionStates()
            .getRegionsOfTable(table.getTableName())
            .stream()
            .filter(region -> region.getReplicaId() == RegionInfo.DEFAULT_REPLICA_ID)
            .count();
    return regionCount * countStoresPerRegion(table);
  }

  private static long countStoresPerRegion(TableDescriptor table) {
    return (long) table.getColumnFamilyCount() * table.getRegionReplication();
  }

  @SuppressWarnings("deprecation") // the public API has no count of regions that needs no RPC
  private static MasterServices getMaster(ObserverContext<MasterCoprocessorEnvironment> context) {
    return ((HasMasterServices) context.getEnvironment()).getMasterServices();
  }
}
