package dev.sidekey.it;

import dev.sidekey.client.Sidekey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.StartMiniClusterOption;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionReplicaUtil;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * HBase inside the test's JVM, configured by hbase-site.xml. Each method returns when what it asked
 * for is done, which those of {@link Admin} mostly do not.
 */
public final class Cluster implements AutoCloseable {
  private final HBaseTestingUtility utility;
  private final Connection connection;
  private final Admin admin;
  private final Sidekey sidekey;
  private final Servers servers;
  private final AtomicInteger tablesNamed = new AtomicInteger();

  private Cluster(HBaseTestingUtility utility) throws IOException {
    this.utility = utility;
    this.connection = utility.getConnection();
    this.admin = connection.getAdmin();
    this.sidekey = Sidekey.on(connection);
    this.servers = new Servers(utility.getMiniHBaseCluster());
  }

  static Cluster start() throws Exception {
    StandardError.sendToFile();
    var utility = new HBaseTestingUtility();
    utility.startMiniCluster(
        StartMiniClusterOption.builder().numRegionServers(Servers.COUNT).numDataNodes(1).build());
    return new Cluster(utility);
  }

  /** A further cluster, for the caller to close. It starts sooner for having no HDFS. */
  public static Cluster onLocalFiles(int servers, Map<String, String> settings) throws Exception {
    StandardError.sendToFile();
    var utility = new HBaseTestingUtility();
    settings.forEach(utility.getConfiguration()::set);
    utility.startMiniZKCluster();
    utility.startMiniHBaseCluster(
        StartMiniClusterOption.builder().numRegionServers(servers).build());
    return new Cluster(utility);
  }

  public HBaseTestingUtility utility() {
    return utility;
  }

  public Configuration configuration() {
    return utility.getConfiguration();
  }

  public Connection connection() {
    return connection;
  }

  /** Shared: do not close it. */
  public Admin admin() {
    return admin;
  }

  public Sidekey sidekey() {
    return sidekey;
  }

  public Servers servers() {
    return servers;
  }

  /** A name that no table has had. All tables are dropped after each test class. */
  public TableName uniqueName(String stem) {
    return TableName.valueOf(stem + "_" + tablesNamed.incrementAndGet());
  }

  /** The table's open primary regions as the servers hold them, in key order. */
  public List<HRegion> regions(TableName table) {
    return servers.live().stream()
        .flatMap(server -> server.getRegions(table).stream())
        .filter(region -> RegionReplicaUtil.isDefaultReplica(region.getRegionInfo()))
        .sorted(Comparator.comparing(HRegion::getRegionInfo, RegionInfo.COMPARATOR))
        .toList();
  }

  /** The open region that holds this stored key. */
  public HRegion regionOf(TableName table, byte[] row) {
    return regions(table).stream()
        .filter(region -> region.getRegionInfo().containsRow(row))
        .findFirst()
        .orElseThrow();
  }

  public ServerName serverOf(RegionInfo region) {
    return servers.live().stream()
        .filter(server -> server.getOnlineRegion(region.getRegionName()) != null)
        .map(HRegionServer::getServerName)
        .findFirst()
        .orElseThrow();
  }

  public void flush(TableName table) throws IOException {
    for (HRegion region : regions(table)) {
      // A flush that is under way makes this one a no-op.
      do {
        region.waitForFlushes();
      } while (!region.flush(true).isFlushSucceeded()
          && region.isAvailable()
          && region.getMemStoreDataSize() > 0);
    }
  }

  /** Flushes, then rewrites each store into one file. That packs the indexes. */
  public void majorCompact(TableName table) throws Exception {
    flush(table);
    for (HRegion region : regions(table)) {
      region.waitForFlushesAndCompactions();
      region.compact(true);
      region.waitForFlushesAndCompactions();
      for (HStore store : region.getStores()) {
        store.closeAndArchiveCompactedFiles();
      }
    }
  }

  /** Splits at a stored key, compacting away an earlier split's references if it must. */
  public void split(TableName table, byte[] key) throws Exception {
    HRegion parent = regionOf(table, key);
    dropReferences(parent);
    reshape(() -> admin.splitRegionAsync(parent.getRegionInfo().getRegionName(), key));
    Await.until(
        "a region starts at " + Bytes.toStringBinary(key),
        () ->
            regions(table).stream()
                .anyMatch(region -> Bytes.equals(region.getRegionInfo().getStartKey(), key)));
  }

  /** Merges two adjacent regions. */
  public void merge(HRegion lower, HRegion upper) throws Exception {
    dropReferences(lower);
    dropReferences(upper);
    // A region may merge again only when the catalog has forgotten its parents.
    admin.runCatalogJanitor();
    byte[][] names = {
      lower.getRegionInfo().getEncodedNameAsBytes(), upper.getRegionInfo().getEncodedNameAsBytes()
    };
    reshape(() -> admin.mergeRegionsAsync(names, false));
  }

  /**
   * Killing a server that a region has just left can give that region log edits to recover. HBase
   * then declines to split or merge it, and reopens it, which clears them.
   */
  private void reshape(Callable<Future<Void>> splitOrMerge) throws Exception {
    try {
      splitOrMerge.call().get();
    } catch (ExecutionException e) {
      if (!String.valueOf(e.getMessage()).contains("Recovered.edits are found")) {
        throw e;
      }
      utility.waitUntilNoRegionsInTransition(60_000);
      splitOrMerge.call().get();
    }
  }

  /** Moves a region to another server. */
  public void move(RegionInfo region) throws Exception {
    ServerName from = serverOf(region);
    ServerName to =
        servers.live().stream()
            .map(HRegionServer::getServerName)
            .filter(server -> !server.equals(from))
            .findFirst()
            .orElseThrow();
    admin.move(region.getEncodedNameAsBytes(), to);
  }

  /** Waits until every region has built every index. */
  public void awaitIndexes(TableName table) throws IOException {
    for (var index : sidekey.indexes(table)) {
      sidekey.awaitIndex(table, index.name(), _ -> {});
    }
  }

  private static void dropReferences(HRegion region) throws Exception {
    Await.until(
        region + " refers to no other region's files",
        () -> {
          if (region.hasReferences()) {
            region.compact(true);
          }
          for (HStore store : region.getStores()) {
            store.closeAndArchiveCompactedFiles();
          }
          return !region.hasReferences();
        });
  }

  void dropTables() throws Exception {
    List<Future<Void>> pending = new ArrayList<>();
    TableName[] tables = admin.listTableNames();
    for (TableName table : tables) {
      if (admin.isTableEnabled(table)) {
        pending.add(admin.disableTableAsync(table));
      }
    }
    awaitAll(pending);
    for (TableName table : tables) {
      pending.add(admin.deleteTableAsync(table));
    }
    awaitAll(pending);
  }

  private static void awaitAll(List<Future<Void>> pending) throws Exception {
    while (!pending.isEmpty()) {
      pending.removeLast().get();
    }
  }

  @Override
  public void close() throws IOException {
    admin.close();
    utility.shutdownMiniCluster();
  }
}
