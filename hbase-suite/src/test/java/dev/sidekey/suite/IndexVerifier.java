package dev.sidekey.suite;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Problems;
import dev.sidekey.client.Sidekey;
import dev.sidekey.client.admin.Errands;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hadoop.hbase.MetaTableAccessor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionReplicaUtil;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableState;
import org.apache.hadoop.hbase.master.MasterServices;
import org.apache.hadoop.hbase.master.RegionState;
import org.apache.hadoop.hbase.master.assignment.RegionStateNode;
import org.apache.hadoop.hbase.master.assignment.RegionStates;

/** Compares a table's indexes with its data, and reports to {@link IndexEvidence}. */
record IndexVerifier(MasterServices master) {
  /** Shorter than the RPC timeout of the client that waits for the observer. */
  private static final Duration TIMEOUT = Duration.ofSeconds(45);

  /** Skips a table that has an unreachable region. It never throws into the running test. */
  void verifyTable(TableDescriptor table) {
    TableName name = table.getTableName();
    if (name.isSystemTable()) {
      return;
    }
    try {
      Callable<Boolean> task = () -> verifyIndexes(table);
      if (Errands.run(List.of(task), TIMEOUT).get(0).isEmpty()) {
        IndexEvidence.recordFailure("Verification of table " + name + " exceeded " + TIMEOUT);
      }
    } catch (IOException | RuntimeException e) {
      IndexEvidence.recordFailure("Verification of table " + name + " threw " + e);
    }
  }

  private boolean verifyIndexes(TableDescriptor table) throws IOException {
    if (!isReachable(table.getTableName())) {
      return false;
    }
    Sidekey sidekey = Sidekey.on(master.getConnection());
    for (String index : Catalog.indexNames(table)) {
      // A test may have removed the indexed family.
      if (Problems.ofIndex(table, index) == null) {
        IndexEvidence.recordVerification(
            table.getTableName(), sidekey.verify(table.getTableName(), index));
      }
    }
    return true;
  }

  /** Some tests take a region offline, or delete its row in hbase:meta. */
  private boolean isReachable(TableName table) throws IOException {
    RegionStates states = master.getAssignmentManager().getRegionStates();
    // The only listing that includes offline regions.
    List<RegionStateNode> regions =
        states.getRegionsOfTableForDeleting(table).stream()
            .filter(RegionReplicaUtil::isDefaultReplica)
            .map(states::getRegionStateNode)
            .filter(region -> region != null && !region.isSplit())
            .toList();
    List<RegionInfo> inMeta = MetaTableAccessor.getTableRegions(master.getConnection(), table);
    return master.getTableStateManager().isTableState(table, TableState.State.ENABLED)
        && regions.stream()
            .allMatch(region -> isOnline(region) && inMeta.contains(region.getRegionInfo()));
  }

  private boolean isOnline(RegionStateNode region) {
    return region.isInState(RegionState.State.OPEN)
        && master.getServerManager().isServerOnline(region.getRegionLocation());
  }
}
