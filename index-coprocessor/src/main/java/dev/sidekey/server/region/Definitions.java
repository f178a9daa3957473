package dev.sidekey.server.region;

import dev.sidekey.bytes.ByteSink;
import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Setting;
import dev.sidekey.catalog.Settings;
import dev.sidekey.schema.Column;
import dev.sidekey.server.entry.IndexFormat;
import dev.sidekey.server.entry.Version;
import dev.sidekey.server.entry.VersionRules;
import dev.sidekey.server.entry.Visible;
import dev.sidekey.shaded.guava.collect.Lists;
import dev.sidekey.shaded.guava.hash.Hashing;
import dev.sidekey.wire.Messages;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The indexes that a region maintains, and the cells that they read. Fixed while it is open. */
public final class Definitions {
  private static final Logger LOG = LoggerFactory.getLogger(Definitions.class);

  /** Sets of indexes are bit masks over their places in {@link #indexes}. */
  private static final int MAX_INDEXES = Long.SIZE;

  private final List<Defined> indexes = new ArrayList<>();
  private final List<TrackedFamily> families = new ArrayList<>();
  private final List<Long> ids = new ArrayList<>();
  private final long maxEntries;
  private int cellCount;

  /**
   * One index.
   *
   * @param cells the numbers of the tracked cells that it reads
   * @param fingerprint of all that its entries depend on besides the data
   */
  public record Defined(long id, IndexFormat format, List<Integer> cells, long fingerprint) {
    /**
     * The fingerprint of a slot that may hold recheck entries. Release 0.1.0 would misread those;
     * it does not know this fingerprint, and so rebuilds the index instead.
     */
    long getRecheckFingerprint() {
      return ~fingerprint;
    }

    /** Its own among a row's tracked cells. */
    public List<Visible> cellsOf(List<Visible> tracked) {
      return Lists.transform(cells, tracked::get);
    }
  }

  /** A cell that the indexes in the mask {@code readers} read. */
  public record TrackedCell(int number, byte[] qualifier, long readers) {}

  /** A family with its tracked cells, in HBase's order. */
  public record TrackedFamily(
      byte[] name, VersionRules rules, List<TrackedCell> cells, long readers) {}

  /** {@code hasUnreliableMarkers} says of a family whether a deleted cell may still be read. */
  Definitions(TableDescriptor table, Predicate<byte[]> hasUnreliableMarkers) {
    // Only the table's own value counts: entries depend on it, so all servers must agree.
    maxEntries = new Settings(table::getValue, complaint -> {}).get(Setting.MAX_ENTRIES_PER_ROW);
    List<Catalog.Definition> usable = new ArrayList<>();
    for (Catalog.Definition definition : Catalog.indexes(table, LOG::warn)) {
      String obstacle =
          usable.size() == MAX_INDEXES
              ? "The table has too many"
              : Catalog.obstacle(table, definition.index());
      if (obstacle == null) {
        usable.add(definition);
      } else {
        LOG.warn(
            "Not maintaining index {} of {}. {}",
            definition.index().name(),
            table.getTableName(),
            obstacle);
      }
    }
    Map<Column<?>, Long> readers = new TreeMap<>(IndexFormat.CELL_ORDER);
    for (int place = 0; place < usable.size(); place++) {
      for (Column<?> column : usable.get(place).index().columns()) {
        readers.merge(column, 1L << place, (a, b) -> a | b);
      }
    }
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      track(family, VersionRules.of(family, hasUnreliableMarkers.test(family.getName())), readers);
    }
    usable.forEach(this::define);
  }

  private void track(
      ColumnFamilyDescriptor family, VersionRules rules, Map<Column<?>, Long> readers) {
    List<TrackedCell> cells = new ArrayList<>();
    readers.forEach((column, mask) -> {
      if (Arrays.equals(column.familyBytes(), family.getName())) {
        cells.add(new TrackedCell(cellCount++, column.qualifierBytes(), mask));
      }
    });
    if (!cells.isEmpty()) {
      families.add(
          new TrackedFamily(
              family.getName(),
              rules,
              cells,
              cells.stream().mapToLong(TrackedCell::readers).reduce(0, (a, b) -> a | b)));
    }
  }

  private void define(Catalog.Definition definition) {
    long mask = 1L << indexes.size();
    ByteSink basis =
        new ByteSink()
            .string(Messages.of(definition.id(), definition.index()).toByteArray())
            .varint(maxEntries);
    List<Integer> cells = new ArrayList<>();
    for (TrackedFamily family : families) {
      if ((family.readers & mask) != 0) {
        basis
            .varint(family.rules.keptVersions())
            .varint(family.rules.ttlMillis())
            .varint(family.rules.labelled() ? 1 : 0);
        family.cells.stream()
            .filter(cell -> (cell.readers & mask) != 0)
            .forEach(cell -> cells.add(cell.number));
      }
    }
    long fingerprint = Hashing.farmHashFingerprint64().hashBytes(basis.toArray()).asLong();
    ids.add(definition.id());
    indexes.add(
        new Defined(
            definition.id(), new IndexFormat(definition.index(), maxEntries), cells, fingerprint));
  }

  public List<Defined> indexes() {
    return indexes;
  }

  public List<Long> ids() {
    return ids;
  }

  public List<TrackedFamily> families() {
    return families;
  }

  public boolean readsOneFamily(long mask) {
    int familyCount = 0;
    for (TrackedFamily family : families) {
      familyCount += (family.readers & mask) == 0 ? 0 : 1;
    }
    return familyCount == 1;
  }

  /** The mask of the indexes that read {@code family}. */
  public long getReaders(byte[] family) {
    return families.stream()
        .filter(tracked -> Arrays.equals(tracked.name, family))
        .mapToLong(TrackedFamily::readers)
        .sum();
  }

  public int cellCount() {
    return cellCount;
  }

  /** Passes each of one mutation's cells, in order, with each tracked cell that it bears on. */
  public void match(Map<byte[], List<Cell>> cellsByFamily, BiConsumer<TrackedCell, Cell> matches) {
    for (TrackedFamily family : families) {
      for (Cell cell : cellsByFamily.getOrDefault(family.name, List.of())) {
        // Once, since a cell from the network works out its offsets anew for each comparison.
        byte[] qualifier = CellUtil.cloneQualifier(cell);
        boolean bearsOnAll = qualifier.length == 0 && Version.isFamilyMarker(cell);
        for (TrackedCell tracked : family.cells) {
          if (bearsOnAll || Arrays.equals(qualifier, tracked.qualifier)) {
            matches.accept(tracked, cell);
          }
        }
      }
    }
  }
}
