package dev.sidekey.bench.systems;

import dev.sidekey.bench.servers.HBaseProcess;
import dev.sidekey.client.Sidekey;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.shaded.guava.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/** Creates, compacts, measures and drops the tables, all with the same data family. */
public record HBaseTables(
    HBaseProcess server, Connection connection, Sidekey sidekey, int regions) {
  private static final AtomicInteger NAMED = new AtomicInteger();
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration FLUSH_POLL = Duration.ofMillis(10);

  public KeyLayout layout() {
    return KeyLayout.hash().regions(regions);
  }

  public TableDescriptorBuilder newTable() {
    return TableDescriptorBuilder.newBuilder(newName()).setColumnFamily(Sidekey.dataFamily("d"));
  }

  TableName newName() {
    return TableName.valueOf("ORDERS" + NAMED.incrementAndGet());
  }

  /** Region by region: HBase 2.6.4's flush of a table can hang if it meets one that is running. */
  public void flush(TableName table) throws IOException {
    try (Admin admin = connection.getAdmin()) {
      for (ServerName server : admin.getRegionServers()) {
        while (flushOnce(admin, admin.getRegionMetrics(server, table))) {
          Uninterruptibles.sleepUninterruptibly(FLUSH_POLL);
        }
      }
    }
  }

  /** Says whether any of the regions had something to flush. */
  private static boolean flushOnce(Admin admin, List<RegionMetrics> regions) throws IOException {
    List<RegionMetrics> unflushed =
        regions.stream().filter(region -> region.getMemStoreSize().get() > 0).toList();
    for (RegionMetrics region : unflushed) {
      admin.flushRegion(region.getRegionName());
    }
    return !unflushed.isEmpty();
  }

  /** Returns when each store is one file. */
  public void compact(TableName table) throws Exception {
    try (Admin admin = connection.getAdmin()) {
      flush(table);
      awaitCompactions(admin, table);
      do {
        admin.majorCompact(table);
        awaitCompactions(admin, table);
      } while (!becomesSingleFiles(table));
    }
  }

  /** Waits for the compactions of all tables. */
  public void awaitQuiet() throws Exception {
    try (Admin admin = connection.getAdmin()) {
      for (TableName table : admin.listTableNames(Pattern.compile("ORDERS.*"))) {
        while (admin.getCompactionState(table) != CompactionState.NONE) {
          Thread.sleep(POLL);
        }
      }
    }
  }

  public long bytes(TableName table, Predicate<String> families) throws IOException {
    long bytes = 0;
    for (List<Path> store : server.storeFiles(table, families)) {
      for (Path file : store) {
        bytes += Files.size(file);
      }
    }
    return bytes;
  }

  public void drop(TableName table) throws IOException {
    try (Admin admin = connection.getAdmin()) {
      admin.disableTable(table);
      admin.deleteTable(table);
    }
  }

  /** The files that a compaction replaced stay for a moment. */
  private boolean becomesSingleFiles(TableName table) throws Exception {
    for (int poll = 0; poll < 10; poll++) {
      if (server.storeFiles(table, _ -> true).stream().allMatch(store -> store.size() <= 1)) {
        return true;
      }
      Thread.sleep(POLL);
    }
    return false;
  }

  private static void awaitCompactions(Admin admin, TableName table) throws Exception {
    do {
      Thread.sleep(POLL);
    } while (admin.getCompactionState(table) != CompactionState.NONE);
  }
}
