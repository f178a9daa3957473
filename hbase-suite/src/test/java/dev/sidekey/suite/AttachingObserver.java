package dev.sidekey.suite;

import dev.sidekey.catalog.Catalog;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.coprocessor.CoreCoprocessor;
import org.apache.hadoop.hbase.coprocessor.HasMasterServices;
import org.apache.hadoop.hbase.coprocessor.MasterCoprocessor;
import org.apache.hadoop.hbase.coprocessor.MasterCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.MasterObserver;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.master.MasterServices;

/** Indexes each new user table, and verifies it before it is disabled or the cluster stops. */
@CoreCoprocessor
public final class AttachingObserver implements MasterCoprocessor, MasterObserver {
  @Override
  public Optional<MasterObserver> getMasterObserver() {
    return Optional.of(this);
  }

  @Override
  public TableDescriptor preCreateTableRegionsInfos(
      ObserverContext<MasterCoprocessorEnvironment> context, TableDescriptor table)
      throws IOException {
    return attachIfMissing(table);
  }

  /** A test that builds the new descriptor from scratch would otherwise detach Sidekey. */
  @Override
  public TableDescriptor preModifyTable(
      ObserverContext<MasterCoprocessorEnvironment> context,
      TableName name,
      TableDescriptor current,
      TableDescriptor next)
      throws IOException {
    return attachIfMissing(next);
  }

  @Override
  public void postCompletedCreateTableAction(
      ObserverContext<MasterCoprocessorEnvironment> context,
      TableDescriptor table,
      RegionInfo[] regions) {
    if (!table.getTableName().isSystemTable()) {
      IndexEvidence.recordTable(table);
    }
  }

  @Override
  public void preDisableTable(ObserverContext<MasterCoprocessorEnvironment> context, TableName name)
      throws IOException {
    TableDescriptor table = getMaster(context).getTableDescriptors().get(name);
    if (table != null) {
      new IndexVerifier(getMaster(context)).verifyTable(table);
    }
  }

  @Override
  public void preShutdown(ObserverContext<MasterCoprocessorEnvironment> context)
      throws IOException {
    for (TableDescriptor table : getMaster(context).getTableDescriptors().getAll().values()) {
      new IndexVerifier(getMaster(context)).verifyTable(table);
    }
  }

  /** HBase must still reject a descriptor without families, so that one gets no index family. */
  private static TableDescriptor attachIfMissing(TableDescriptor table) throws IOException {
    return table.getTableName().isSystemTable()
            || table.getColumnFamilyCount() == 0
            || table.hasCoprocessor(Catalog.COPROCESSOR)
        ? table
        : TableIndexes.addIndexes(table, ForkedRunner.getSelection().suiteClass().qualifiers());
  }

  @SuppressWarnings("deprecation") // the only access to region states from a coprocessor
  private static MasterServices getMaster(ObserverContext<MasterCoprocessorEnvironment> context) {
    return ((HasMasterServices) context.getEnvironment()).getMasterServices();
  }
}
