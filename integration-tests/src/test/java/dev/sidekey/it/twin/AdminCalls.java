package dev.sidekey.it.twin;

import static dev.sidekey.it.twin.TwinSchema.pickRow;
import static dev.sidekey.it.twin.TwinSchema.pickTimestamp;
import static dev.sidekey.it.twin.TwinSchema.pickValue;

import dev.sidekey.client.TypeCheck;
import dev.sidekey.it.BulkLoad;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.Dice;
import dev.sidekey.it.model.Field;
import dev.sidekey.schema.Index;
import java.util.List;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;

/** Makes administrative calls on both tables of a pair. */
record AdminCalls(TablePair tables, Workload workload, Dice dice) {
  private static final int NESTED_OPERATION_COUNT = 15;

  enum Kind {
    FLUSH,
    COMPACT,
    MAJOR_COMPACT,
    SPLIT,
    MERGE,
    MOVE,
    SNAPSHOT_AND_CLONE,
    SNAPSHOT_AND_RESTORE,
    TRUNCATE,
    DISABLE_AND_ENABLE,
    ALTER_FAMILY,
    READ_ONLY,
    BULK_LOAD,
    RECREATE_INDEX
  }

  private interface TableCall {
    void applyTo(TableName table) throws Exception;
  }

  void run(Kind kind) throws Exception {
    switch (kind) {
      case FLUSH -> flushTables();
      case COMPACT -> {
        flushTables();
        apply("compact", getAdmin()::compact);
      }
      case MAJOR_COMPACT -> {
        flushTables();
        apply("major compact", getAdmin()::majorCompact);
      }
      case SPLIT -> splitRegion();
      case MERGE -> mergeRegions();
      case MOVE ->
          apply("move", table -> getCluster().move(getRegions(table).getFirst().getRegionInfo()));
      case SNAPSHOT_AND_CLONE -> cloneSnapshots();
      case SNAPSHOT_AND_RESTORE -> restoreSnapshots();
      case TRUNCATE -> truncateTables();
      case DISABLE_AND_ENABLE -> {
        apply("disable", getAdmin()::disableTable);
        workload.runOperations(NESTED_OPERATION_COUNT);
        apply("enable", getAdmin()::enableTable);
      }
      case ALTER_FAMILY -> alterFamily();
      case READ_ONLY -> {
        setReadOnly(true);
        workload.runOperations(NESTED_OPERATION_COUNT);
        tables.assertSameContents();
        setReadOnly(false);
      }
      case BULK_LOAD -> bulkLoadCells();
      case RECREATE_INDEX -> recreateIndex();
    }
    tables.assertSameSuccess(new Operation("start keys", table -> getStartKeys(table.getName())));
  }

  private void flushTables() throws Exception {
    apply("flush", getAdmin()::flush);
  }

  private void splitRegion() throws Exception {
    byte[] key = pickRow(dice);
    while (getStartKeys(tables.plain()).contains(Bytes.toStringBinary(key))) {
      key = pickRow(dice);
    }
    byte[] splitKey = key;
    compactReferences();
    apply(
        "split at " + Bytes.toStringBinary(splitKey), table -> getCluster().split(table, splitKey));
  }

  private void mergeRegions() throws Exception {
    if (getRegions(tables.plain()).size() == 1) {
      splitRegion();
    }
    compactReferences();
    int upperIndex = dice.between(1, getRegions(tables.plain()).size() - 1);
    apply(
        "merge region " + upperIndex,
        table -> {
          List<HRegion> regions = getRegions(table);
          getCluster().merge(regions.get(upperIndex - 1), regions.get(upperIndex));
        });
  }

  /** A split or a merge would otherwise compact only the table that still has references. */
  private void compactReferences() throws Exception {
    apply("compact references", getCluster()::majorCompact);
  }

  private void cloneSnapshots() throws Exception {
    takeSnapshots();
    var clones =
        new TablePair(
            getCluster(),
            tables.connection(),
            getCloneName(tables.indexed()),
            getCloneName(tables.plain()));
    apply("clone", table -> getAdmin().cloneSnapshot(table.getNameAsString(), getCloneName(table)));
    clones.awaitIdle();
    new Workload(clones, dice).runOperations(NESTED_OPERATION_COUNT);
    clones.assertSameContents();
    apply("delete the clone", table -> getCluster().utility().deleteTable(getCloneName(table)));
    deleteSnapshots();
  }

  private void restoreSnapshots() throws Exception {
    takeSnapshots();
    workload.runOperations(NESTED_OPERATION_COUNT);
    apply(
        "restore",
        table -> {
          getAdmin().disableTable(table);
          getAdmin().restoreSnapshot(table.getNameAsString(), false);
          getAdmin().enableTable(table);
        });
    deleteSnapshots();
  }

  private void takeSnapshots() throws Exception {
    // A compaction that the snapshot's own flush starts could finish before or after the snapshot.
    flushTables();
    apply("snapshot", table -> getAdmin().snapshot(table.getNameAsString(), table));
  }

  private void deleteSnapshots() throws Exception {
    apply("delete the snapshot", table -> getAdmin().deleteSnapshot(table.getNameAsString()));
  }

  private void truncateTables() throws Exception {
    boolean preserveSplits = dice.oneIn(2);
    apply(
        "truncate, preserveSplits=" + preserveSplits,
        table -> {
          getAdmin().disableTable(table);
          getAdmin().truncateTable(table, preserveSplits);
        });
    tables.assertSameContents();
    workload.loadRows();
  }

  private void alterFamily() throws Exception {
    byte[] familyName = Bytes.toBytes(dice.pick(TwinSchema.FAMILIES));
    int maxVersions = dice.between(1, 3);
    KeepDeletedCells keepDeletedCells = dice.pick(List.of(KeepDeletedCells.values()));
    apply(
        "alter %s: %d versions, KEEP_DELETED_CELLS %s"
            .formatted(Bytes.toString(familyName), maxVersions, keepDeletedCells),
        table ->
            getAdmin()
                .modifyColumnFamily(
                    table,
                    ColumnFamilyDescriptorBuilder.newBuilder(
                            getAdmin().getDescriptor(table).getColumnFamily(familyName))
                        .setMaxVersions(maxVersions)
                        .setKeepDeletedCells(keepDeletedCells)
                        .build()));
  }

  private void setReadOnly(boolean readOnly) throws Exception {
    apply(
        "set READONLY=" + readOnly,
        table ->
            getAdmin()
                .modifyTable(
                    TableDescriptorBuilder.newBuilder(getAdmin().getDescriptor(table))
                        .setReadOnly(readOnly)
                        .build()));
  }

  private void bulkLoadCells() throws Exception {
    List<KeyValue> cells = dice.several(5, 30, this::createCell);
    apply("bulk load " + cells, table -> BulkLoad.of(getCluster(), cells).into(table));
  }

  private KeyValue createCell() {
    Field<?> field = dice.pick(TwinSchema.FIELDS);
    byte[] row = pickRow(dice);
    long timestamp = pickTimestamp(dice);
    return dice.oneIn(8)
        ? new KeyValue(
            row, field.family(), field.qualifier(), timestamp, KeyValue.Type.DeleteColumn)
        : new KeyValue(row, field.family(), field.qualifier(), timestamp, pickValue(field, dice));
  }

  /** A reopening flushes, compacts and archives files, so the plain table must undergo it too. */
  private void recreateIndex() throws Exception {
    compactReferences();
    Index index = dice.pick(TwinSchema.INDEXES);
    getCluster().sidekey().dropIndex(tables.indexed(), index.name());
    getCluster().sidekey().startIndex(tables.indexed(), index, TypeCheck.SKIP);
    apply("reopen", table -> getAdmin().modifyTable(getAdmin().getDescriptor(table)));
  }

  private void apply(String description, TableCall call) throws Exception {
    tables.assertSameSuccess(Operation.ofVoid(description, table -> call.applyTo(table.getName())));
    tables.awaitIdle();
  }

  private List<String> getStartKeys(TableName table) {
    return getRegions(table).stream()
        .map(region -> Bytes.toStringBinary(region.getRegionInfo().getStartKey()))
        .toList();
  }

  private static TableName getCloneName(TableName table) {
    return TableName.valueOf(table + "_clone");
  }

  private List<HRegion> getRegions(TableName table) {
    return getCluster().regions(table);
  }

  private Cluster getCluster() {
    return tables.cluster();
  }

  private Admin getAdmin() {
    return getCluster().admin();
  }
}
