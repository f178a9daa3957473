package dev.sidekey.server.write;

import dev.sidekey.server.hbase.Internals;
import dev.sidekey.server.region.IndexedRegion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** What a mini-batch does to indexed columns, with all that other observers have added to it. */
final class BatchChanges {
  final NavigableMap<byte[], RowChange> rows = new TreeMap<>(Bytes.BYTES_COMPARATOR);

  /** The rows of operations that observers added, where they differ from the client's. */
  final NavigableSet<byte[]> addedRows = new TreeSet<>(Bytes.BYTES_COMPARATOR);

  private final IndexedRegion region;
  private boolean hasMatched;

  BatchChanges(IndexedRegion region) {
    this.region = region;
  }

  /**
   * Adds one operation, and says whether it touches an indexed column.
   *
   * @param results the cells that an increment or append has computed; null for other mutations
   * @param added what observers passed to {@code addOperationsFromCP}
   */
  boolean addOperation(
      Mutation mutation, @Nullable Collection<Cell> results, Mutation @Nullable [] added) {
    hasMatched = false;
    if (results == null) {
      addCells(mutation.getFamilyCellMap(), mutation.getRow(), Internals::cellExpiry);
    } else {
      addCells(
          groupByFamily(results), mutation.getRow(), cell -> Internals.cellExpiry(cell, mutation));
    }
    for (int i = 0; added != null && i < added.length; i++) {
      Mutation operation = added[i];
      // HBase would expand it to every family, after this hook.
      if (operation instanceof Delete delete && delete.isEmpty()) {
        for (byte[] family : region.host().wholeRows().getFamilies()) {
          delete.addFamily(family, delete.getTimestamp());
        }
      }
      if (!Arrays.equals(operation.getRow(), mutation.getRow())) {
        addedRows.add(operation.getRow());
      }
      addCells(
          operation.getFamilyCellMap(),
          operation.getRow(),
          cell -> Internals.cellExpiry(cell, mutation));
    }
    return hasMatched;
  }

  /** Adds the rows that {@code cells} touch, to be indexed as they are stored. */
  void addTouchedRows(Collection<Cell> cells) {
    region
        .definitions()
        .match(
            groupByFamily(cells),
            (tracked, cell) -> getChange(CellUtil.cloneRow(cell)).touched |= tracked.readers());
  }

  private void addCells(Map<byte[], List<Cell>> cells, byte[] row, ToLongFunction<Cell> expiry) {
    RowChange[] change = new RowChange[1];
    region
        .definitions()
        .match(
            cells,
            (tracked, cell) -> {
              hasMatched = true;
              // An observer can put the cells of any row into a mutation's map.
              boolean isOwnRow = CellUtil.matchingRows(cell, row);
              if (isOwnRow && change[0] == null) {
                change[0] = getChange(row);
              }
              (isOwnRow ? change[0] : getChange(CellUtil.cloneRow(cell)))
                  .add(tracked, cell, expiry.applyAsLong(cell));
            });
  }

  private RowChange getChange(byte[] row) {
    return rows.computeIfAbsent(row, first -> new RowChange(0));
  }

  private static Map<byte[], List<Cell>> groupByFamily(Collection<Cell> cells) {
    Map<byte[], List<Cell>> byFamily = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (Cell cell : cells) {
      byFamily.computeIfAbsent(CellUtil.cloneFamily(cell), first -> new ArrayList<>()).add(cell);
    }
    return byFamily;
  }
}
