package dev.sidekey.it.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.client.Verification;
import dev.sidekey.it.BulkLoad;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.Dice;
import dev.sidekey.schema.Index;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.util.Bytes;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What happens to the table while it is written and queried. One thread flushes and compacts;
 * another, beside it, does all the rest.
 */
final class Faults {
  private static final Logger LOG = LoggerFactory.getLogger(Faults.class);
  private static final int MOST_REGIONS = 6;

  /** The faults that every run must inject. */
  enum Kind {
    FLUSH,
    FAMILY_FLUSH,
    MINOR_COMPACTION,
    MAJOR_COMPACTION,
    SPLIT,
    MERGE,
    MOVE,
    BULK_LOAD,
    INDEX_RECREATION,
    KILL,
    SNAPSHOT
  }

  private enum Upheaval {
    SPLIT,
    MERGE,
    MOVE,
    BULK_LOAD,
    RECREATE_INDEX,
    KILL,
    SNAPSHOT,
    VERIFY
  }

  private final World world;
  private final Cluster cluster;
  private final TableName table;
  private final Deque<Upheaval> deck = new ArrayDeque<>();

  /** Our thread is not killed with a server, so it must not be writing that server's files. */
  private final Lock storeFiles = new ReentrantLock(true);

  Faults(World world) {
    this.world = world;
    this.cluster = world.cluster();
    this.table = world.table();
  }

  /** Returns the kinds of which no fault has completed yet. */
  List<Kind> getMissingKinds() {
    return Stream.of(Kind.values()).filter(kind -> world.faults().of(kind.name()) == 0).toList();
  }

  void flushOrCompact(Dice dice) throws Exception {
    Thread.sleep(dice.between(0, 300));
    storeFiles.lock();
    try {
      List<HRegion> regions = cluster.regions(table);
      if (!regions.isEmpty()) {
        flushOrCompact(dice.pick(regions), dice);
      }
    } catch (NotServingRegionException closedMeanwhile) {
      LOG.info("The region closed first", closedMeanwhile);
    } finally {
      storeFiles.unlock();
    }
  }

  private void flushOrCompact(HRegion region, Dice dice) throws IOException {
    switch (dice.between(1, 6)) {
      case 1 -> {
        if (region.flush(true).isFlushSucceeded()) {
          done(Kind.FLUSH, region);
        }
      }
      case 2, 3 -> {
        byte[] family = dice.oneIn(2) ? indexFamily() : dice.pick(Schema.FIELDS).family();
        if (region
            .flushcache(List.of(family), false, FlushLifeCycleTracker.DUMMY)
            .isFlushSucceeded()) {
          done(Kind.FAMILY_FLUSH, Bytes.toString(family) + " of " + region);
        }
      }
      default -> {
        boolean major = !dice.oneIn(3);
        region.compact(major);
        if (region.isAvailable()) {
          done(major ? Kind.MAJOR_COMPACTION : Kind.MINOR_COMPACTION, region);
        }
      }
    }
  }

  /** Deals the kinds like cards, so that even a short run meets them all. */
  void upheave(Dice dice) throws Exception {
    if (deck.isEmpty()) {
      List<Upheaval> cards = new ArrayList<>(List.of(Upheaval.values()));
      cards.addAll(List.of(Upheaval.SPLIT, Upheaval.MERGE, Upheaval.BULK_LOAD));
      Collections.shuffle(cards, dice.random());
      deck.addAll(cards);
    }
    Thread.sleep(dice.between(0, 1200));
    List<HRegion> regions = cluster.regions(table);
    Upheaval next = deck.remove();
    LOG.info("Next: {}", next);
    switch (next) {
      case SPLIT, MERGE -> {
        if (regions.size() == 1 || (next == Upheaval.SPLIT && regions.size() < MOST_REGIONS)) {
          split(dice);
        } else {
          int upper = dice.between(1, regions.size() - 1);
          cluster.merge(regions.get(upper - 1), regions.get(upper));
          done(Kind.MERGE, regions.get(upper));
        }
      }
      case MOVE -> {
        RegionInfo region = dice.pick(regions).getRegionInfo();
        cluster.move(region);
        done(Kind.MOVE, region);
      }
      case BULK_LOAD -> bulkLoad(dice);
      case RECREATE_INDEX -> recreate(dice.pick(Schema.INDEXES));
      case KILL -> kill(dice.pick(regions).getRegionInfo());
      case SNAPSHOT -> {
        cluster.admin().snapshot(table.getNameAsString(), table);
        cluster.admin().deleteSnapshot(table.getNameAsString());
        done(Kind.SNAPSHOT, table);
      }
      case VERIFY -> verify(dice.pick(Schema.INDEXES));
    }
  }

  void verify(Index index) throws IOException {
    Verification found = cluster.sidekey().verify(table, index.name());
    assertThat(found.isConsistent()).as("%s", found).isTrue();
    world.checks().count("verify");
  }

  private void split(Dice dice) throws Exception {
    byte[] key;
    do {
      byte[] row = dice.pick(Schema.BUSY_ROWS);
      HRegion region = cluster.regionOf(table, row);
      key =
          switch (dice.between(1, 6)) {
            case 1 ->
                Bytes.add(region.getRegionInfo().getStartKey(), new byte[dice.between(1, 20)]);
            case 2 -> keyAmongEntries(region, dice.between(1, 20), row);
            default -> row;
          };
    } while (Bytes.equals(key, cluster.regionOf(table, key).getRegionInfo().getStartKey()));
    cluster.split(table, key);
    done(Kind.SPLIT, Bytes.toStringBinary(key));
  }

  private static byte[] keyAmongEntries(HRegion region, int position, byte[] otherwise)
      throws IOException {
    List<Cell> cells = new ArrayList<>();
    try (RegionScanner entries = region.getScanner(new Scan().addFamily(indexFamily()))) {
      boolean more = true;
      for (int row = 0; more && row < position; row++) {
        more = entries.next(cells);
      }
      // HBase names a region by its start key, which must therefore be short.
      return cells.isEmpty() || cells.getLast().getRowLength() > 200
          ? otherwise
          : CellUtil.cloneRow(cells.getLast());
    }
  }

  private void bulkLoad(Dice dice) throws Exception {
    Mutations times = new Mutations(dice, world.operations());
    List<Cell> cells = new ArrayList<>();
    for (int count = dice.oneIn(4) ? 600 : dice.between(1, 12); count > 0; count--) {
      byte[] row = dice.pick(Schema.BUSY_ROWS);
      Field<?> field = dice.pick(Schema.FIELDS);
      byte[] family = field.family();
      long time = times.clientTime();
      cells.add(
          dice.oneIn(10)
              ? new KeyValue(row, family, field.qualifier(), time, KeyValue.Type.DeleteColumn)
              : new KeyValue(
                  row, family, field.qualifier(), time, Vocabulary.BUSY.cell(field, dice)));
    }
    BulkLoad files = BulkLoad.of(cluster, cells);
    cells.forEach(cell -> world.ledger().remember(rowOf(cell), "bulk load " + Row.describe(cell)));
    world.ledger().changing(cells.stream().map(Faults::rowOf).toList(), () -> files.into(table));
    done(Kind.BULK_LOAD, cells.size() + " cells");
  }

  private void recreate(Index index) throws Exception {
    world
        .ledger()
        .changing(
            List.of(index.name()),
            () -> {
              cluster.sidekey().dropIndex(table, index.name());
              cluster.sidekey().startIndex(table, index);
            });
    done(Kind.INDEX_RECREATION, index.name());
  }

  private void kill(RegionInfo region) throws Exception {
    storeFiles.lock();
    try {
      // Any busy row may lose its last writes, if they skipped the log.
      world
          .ledger()
          .changing(
              Schema.BUSY_ROWS.stream().map(Bytes::toStringBinary).toList(),
              () -> cluster.servers().kill(cluster.serverOf(region)));
    } finally {
      storeFiles.unlock();
    }
    done(Kind.KILL, region);
  }

  private void done(Kind kind, Object subject) {
    LOG.info("Done: {}: {}", kind, subject);
    world.faults().count(kind.name());
  }

  private static String rowOf(Cell cell) {
    return Bytes.toStringBinary(CellUtil.cloneRow(cell));
  }

  private static byte[] indexFamily() {
    return Bytes.toBytes(Catalog.INDEX_FAMILY);
  }
}
