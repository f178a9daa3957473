package dev.sidekey.it.format;

import dev.sidekey.it.Await;
import java.util.List;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.CompactionState;

/** Major compactions on an HBase that is reachable only through its {@link Admin}. */
final class Compactions {
  private Compactions() {}

  /** Returns when each store of {@code table} is one file, written by a major compaction. */
  static void compactMajor(Admin admin, TableName table) throws Exception {
    long startMillis = System.currentTimeMillis();
    ServerName server = admin.getRegionServers().iterator().next();
    Await.until(
        "each store of " + table + " is major-compacted",
        () -> {
          if (admin.getCompactionState(table) != CompactionState.NONE) {
            return false;
          }
          List<RegionMetrics> pending =
              admin.getRegionMetrics(server, table).stream()
                  .filter(region ->
                      region.getStoreFileCount() != region.getStoreCount()
                          || region.getLastMajorCompactionTimestamp() < startMillis)
                  .toList();
          for (RegionMetrics region : pending) {
            admin.majorCompactRegion(region.getRegionName());
          }
          return pending.isEmpty();
        });
  }
}
