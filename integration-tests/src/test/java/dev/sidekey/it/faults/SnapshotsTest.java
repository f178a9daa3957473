package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Expectation.findsNothing;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import java.util.List;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.client.SnapshotType;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.RegionServicesForStores;
import org.junit.jupiter.api.Test;

/** Snapshots pass no hook of Sidekey's, and what opens from one rebuilds its indexes. */
@ClusterTest
record SnapshotsTest(Cluster cluster) {
  @Test
  void aSnapshotOfARegionWithBlockedWritesSucceedsAndTheRegionCloses() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    table.write(put("r", C, "A"));
    HRegion region = table.regionOf("r");
    long blockingBytes = 100 * region.getMemStoreFlushSize();
    RegionServicesForStores accounting = region.getRegionServicesForStores();

    // Off the heap, so that the server's own limit is not reached.
    accounting.addMemStoreSize(0, 0, blockingBytes, 0);
    try {
      assertThatThrownBy(() -> region.put(put("r", C, "B")))
          .isInstanceOf(RegionTooBusyException.class);
      cluster.admin().snapshot("blocked", table.name());
    } finally {
      accounting.addMemStoreSize(0, 0, -blockingBytes, 0);
    }

    table.write(put("r", C, "B"));
    cluster.admin().disableTable(table.name());
    cluster.admin().restoreSnapshot("blocked");
    cluster.admin().deleteSnapshot("blocked");
    cluster.admin().enableTable(table.name());
    table.expectAlways(finds(C.eq("A"), "r"), findsNothing(C.eq("B")));
  }

  @Test
  void aSnapshotThatCaughtOnlyTheDataIsRestoredAndClonedWithRightAnswers() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    table.write(put("r", C, "A"));
    cluster.flush(table.name());
    table.write(put("r", C, "B"));
    table.regionOf("r").flushcache(List.of(C.family()), false, FlushLifeCycleTracker.DUMMY);
    cluster.admin().snapshot("partial", table.name(), SnapshotType.SKIPFLUSH);
    Subject clone = new Subject(cluster, cluster.uniqueName("clone"));

    cluster.admin().cloneSnapshot("partial", clone.name());
    cluster.admin().disableTable(table.name());
    cluster.admin().restoreSnapshot("partial");
    cluster.admin().deleteSnapshot("partial");
    cluster.admin().enableTable(table.name());

    for (Subject copy : List.of(table, clone)) {
      copy.expectAlways(finds(C.eq("B"), "r"), findsNothing(C.eq("A")));
    }
  }
}
