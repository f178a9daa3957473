package dev.sidekey.server;

import dev.sidekey.server.call.Admission;
import dev.sidekey.server.hbase.HostRegion;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.server.scan.ScanShortcut;
import dev.sidekey.server.upkeep.BulkLoader;
import dev.sidekey.server.upkeep.Packing;
import dev.sidekey.server.upkeep.RewriteWatcher;
import dev.sidekey.server.upkeep.Upkeep;
import dev.sidekey.server.write.MiniBatchIndexer;
import dev.sidekey.server.write.RowProcessorIndexer;
import dev.sidekey.server.write.Writer;
import dev.sidekey.shaded.guava.collect.MapMaker;
import java.util.Map;
import org.apache.hadoop.hbase.regionserver.Region;
import org.jspecify.annotations.Nullable;

/**
 * Sidekey's parts in one region, wired together. They last as long as the region is open, whereas
 * HBase replaces coprocessor instances, without a hook, when its configuration is reloaded.
 */
final class Parts {
  /** By identity, since each opening of a region is another object that equals the earlier ones. */
  private static final Map<Region, Parts> OPEN = new MapMaker().weakKeys().makeMap();

  final IndexedRegion region;
  final MiniBatchIndexer miniBatches;
  final RowProcessorIndexer rowProcessors;
  final Packing packing;
  final BulkLoader bulkLoader;
  final RewriteWatcher rewrites;
  final ScanShortcut scans;
  final Upkeep upkeep;
  final Admission admission;
  private final Region key;

  Parts(Region key, HostRegion host) {
    this.key = key;
    region = new IndexedRegion(host, this::wakeUpkeep);
    Writer writer = new Writer(region);
    miniBatches = new MiniBatchIndexer(region, writer);
    rowProcessors = new RowProcessorIndexer(region, writer);
    packing = new Packing(region);
    bulkLoader = new BulkLoader(region, writer);
    rewrites = new RewriteWatcher(region);
    scans = new ScanShortcut(region);
    upkeep = new Upkeep(region, writer, packing, this::close);
    admission = new Admission(host);
  }

  static @Nullable Parts find(Region region) {
    return OPEN.get(region);
  }

  /** Not when the coprocessor starts: HBase also constructs regions that it never opens. */
  void open() {
    OPEN.put(key, this);
    upkeep.wake();
  }

  void close() {
    OPEN.remove(key);
    upkeep.stop();
    region.closed();
  }

  private void wakeUpkeep() {
    upkeep.wake();
  }
}
