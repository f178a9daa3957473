package dev.sidekey.bench.servers;

import dev.sidekey.embedded.EmbeddedHBase;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.io.hfile.ResizableBlockCache;
import org.apache.hadoop.hbase.util.JVMClusterUtil;

/**
 * The main class of HBase's process: two RegionServers that can also run Phoenix. It ends with its
 * standard input, each line of which is a new size for the block caches.
 */
final class HBaseServer {
  static final String READY = "ready";

  /** Of the heap, for each of the two servers. */
  private static final float CACHE_SHARE = 0.25f;

  private static final float MEMSTORE_SHARE = 0.15f;

  private HBaseServer() {}

  static void main(String[] arguments) throws IOException {
    Configuration settings = new Configuration(false);
    settings.setFloat(HConstants.HFILE_BLOCK_CACHE_SIZE_KEY, CACHE_SHARE);
    settings.setFloat("hbase.regionserver.global.memstore.size", MEMSTORE_SHARE);
    // HBase's default, which an embedded HBase turns off.
    settings.setBoolean("hbase.hregion.memstore.mslab.enabled", true);
    settings.set(
        "hbase.regionserver.wal.codec",
        "org.apache.hadoop.hbase.regionserver.wal.IndexedWALEditCodec");
    // Tables keep the regions that they were given, compact at full speed, and free old files at
    // once.
    settings.set(
        HConstants.HBASE_REGION_SPLIT_POLICY_KEY,
        "org.apache.hadoop.hbase.regionserver.ConstantSizeRegionSplitPolicy");
    settings.set(
        "hbase.regionserver.throughput.controller",
        "org.apache.hadoop.hbase.regionserver.throttle.NoLimitThroughputController");
    settings.setInt("hbase.hfile.compaction.discharger.interval", 500);
    settings.setInt(HConstants.HBASE_BALANCER_PERIOD, Integer.MAX_VALUE);
    EmbeddedHBase.start(Path.of(arguments[0]), Integer.parseInt(arguments[1]), 2, settings);
    IO.println(READY);
    for (String bytes = IO.readln(); bytes != null; bytes = IO.readln()) {
      resizeCaches(
          Math.min(Long.parseLong(bytes), (long) (CACHE_SHARE * Runtime.getRuntime().maxMemory())));
      IO.println(READY);
    }
    // The data is thrown away, so there is nothing to shut down gently.
    System.exit(0);
  }

  private static void resizeCaches(long bytes) {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread instanceof JVMClusterUtil.RegionServerThread server) {
        ((ResizableBlockCache) server.getRegionServer().getBlockCache().orElseThrow())
            .setMaxSize(bytes);
      }
    }
  }
}
