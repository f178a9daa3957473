package dev.sidekey.server.entry;

import dev.sidekey.bytes.ByteSink;
import dev.sidekey.bytes.ByteSource;
import dev.sidekey.bytes.Tuples;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.Order;
import dev.sidekey.schema.RowValues;
import dev.sidekey.server.hbase.Internals;
import dev.sidekey.shaded.guava.collect.Iterables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The function from a row to its entries in one index, and back. This is a stored format.
 *
 * <p>A row has an entry if it has a cell for the first column and meets the index's condition; one
 * per element if that column is an array. A value that does not decode is stored as missing. A
 * value longer than {@link #WHOLE_BYTES} is cut to one byte more than that, and its entry is
 * inexact.
 *
 * <p>Columns may expire at different times. The row then gets the entries of each stage to come,
 * each with the window in which it holds.
 *
 * <p>Covered cells are stored in the order of {@link #coveredCells}: 0 for a cell that the row
 * lacks, or else 1, its timestamp and its value.
 */
public final class IndexFormat {
  public static final int WHOLE_BYTES = 256;

  /** A row with more bytes in its entries' keys, or too many entries, is marked unsure instead. */
  private static final int MAX_KEY_BYTES = 256 << 10;

  /** For all of a row's entries together. More is not stored, and queries fetch the row. */
  private static final int MAX_COVERED_BYTES = 16 << 10;

  public static final Comparator<Column<?>> CELL_ORDER =
      Comparator.<Column<?>, byte[]>comparing(Column::familyBytes, Bytes.BYTES_COMPARATOR)
          .thenComparing(Column::qualifierBytes, Bytes.BYTES_COMPARATOR);

  private final Index index;
  private final long maxEntries;
  private final List<Column<?>> keyColumns;
  private final List<Column<?>> coveredCells;

  public IndexFormat(Index index, long maxEntries) {
    this.maxEntries = maxEntries;
    this.index = index;
    this.keyColumns = index.keys().stream().<Column<?>>map(Order::column).toList();
    Set<Column<?>> covered = new TreeSet<>(CELL_ORDER);
    if (!index.included().isEmpty()) {
      covered.addAll(keyColumns);
      covered.addAll(index.included());
    }
    this.coveredCells = List.copyOf(covered);
  }

  public Index index() {
    return index;
  }

  public List<Column<?>> keyColumns() {
    return keyColumns;
  }

  public static byte[] cut(byte[] value) {
    return value.length > WHOLE_BYTES + 1 ? Arrays.copyOf(value, WHOLE_BYTES + 1) : value;
  }

  /** The row's entries from now on, sorted; just a mark if there would be too many. */
  public List<Entry> entries(byte[] row, List<Visible> columns) {
    if (Iterables.all(columns, column -> column.cell() == null)) {
      return List.of();
    }
    Map<byte[], Entry.Details> byValues = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    long from = 0;
    while (true) {
      List<Cell> cells = new ArrayList<>(columns.size());
      long until = Long.MAX_VALUE;
      for (Visible column : columns) {
        if (column.cell() != null && column.until() >= from) {
          cells.add(column.cell());
          until = Math.min(until, column.until());
        }
      }
      if (!addStage(row.length, cells, from, until, byValues)) {
        return List.of(Entry.mark(row));
      }
      if (until == Long.MAX_VALUE) {
        break;
      }
      from = until + 1;
    }
    List<Entry> entries = new ArrayList<>(byValues.size());
    byValues.forEach((values, details) -> entries.add(new Entry(values, row, details.toPayload())));
    return entries;
  }

  /** Adds the entries that {@code cells} give. Returns false once the row has too many. */
  boolean addStage(
      int rowLength, List<Cell> cells, long from, long until, Map<byte[], Entry.Details> byValues) {
    Column<?> first = keyColumns.get(0);
    RowValues row = RowValues.ofCells(cells);
    if (RowValues.cellOf(first, cells) == null || !index.condition().test(row)) {
      return true;
    }
    byte[] covered = covered(cells);
    List<byte[]> firstValues = row.of(first);
    int count = firstValues == null ? 1 : firstValues.size();
    boolean exact = (long) count * covered.length <= MAX_COVERED_BYTES;
    byte[] rest = Entry.PLAIN;
    for (int key = 1; key < keyColumns.size(); key++) {
      byte[] value = row.single(keyColumns.get(key));
      exact &= isWhole(value);
      rest = Bytes.add(rest, component(key, value));
    }
    for (int i = 0; i < count; i++) {
      byte[] value = firstValues == null ? null : firstValues.get(i);
      boolean whole = exact && isWhole(value);
      byValues.merge(
          Bytes.add(component(0, value), rest),
          new Entry.Details(whole, from, until, whole ? covered : Entry.PLAIN),
          IndexFormat::joined);
      if (byValues.size() > maxEntries
          || byValues.size() * (rowLength + rest.length) > MAX_KEY_BYTES) {
        return false;
      }
    }
    return true;
  }

  private static Entry.Details joined(Entry.Details earlier, Entry.Details later) {
    boolean exact =
        earlier.exact()
            && later.exact()
            && later.from() - 1 <= earlier.until()
            && Arrays.equals(earlier.covered(), later.covered());
    return new Entry.Details(
        exact,
        Math.min(earlier.from(), later.from()),
        Math.max(earlier.until(), later.until()),
        exact ? earlier.covered() : Entry.PLAIN);
  }

  public static boolean isWhole(byte @Nullable [] value) {
    return value == null || value.length <= WHOLE_BYTES;
  }

  /** The part of an entry's values that stands for {@code value} in the key column {@code key}. */
  public byte[] component(int key, byte @Nullable [] value) {
    return Tuples.component(value == null ? null : cut(value), isDescending(key));
  }

  public boolean isDescending(int key) {
    return index.keys().get(key).isDescending();
  }

  /** Where the component of the key column {@code key} starts. */
  public int offset(byte[] values, int key) {
    int offset = 0;
    for (int i = 0; i < key; i++) {
      offset = Tuples.end(values, offset, isDescending(i));
    }
    return offset;
  }

  public byte[] firstComponent(byte[] values) {
    return keyColumns.size() == 1 ? values : Arrays.copyOf(values, offset(values, 1));
  }

  /** The sortable value of a key column, which may be cut. */
  public byte @Nullable [] keyValue(byte[] values, int key) {
    return Tuples.value(values, offset(values, key), isDescending(key));
  }

  /** Whether an exact entry holds the column's cell. */
  public boolean covers(Column<?> column) {
    return coveredCells.stream().anyMatch(column::readsSameCellAs);
  }

  /** Whether an exact entry tells the column's value. */
  public boolean tells(Column<?> column) {
    return column.isKey()
        || (keyColumns.contains(column) && !column.isElements())
        || covers(column);
  }

  /** The row as an exact entry tells it. */
  public RowValues valuesOf(Entry entry) {
    return column -> {
      int key = column.isElements() ? -1 : keyColumns.indexOf(column);
      if (key < 0) {
        return RowValues.ofCells(coveredCells(entry)).of(column);
      }
      byte[] value = keyValue(entry.values(), key);
      return value == null ? null : List.of(value);
    };
  }

  private byte[] covered(List<Cell> cells) {
    if (coveredCells.isEmpty()) {
      return Entry.PLAIN;
    }
    ByteSink out = new ByteSink();
    for (Column<?> column : coveredCells) {
      Cell cell = RowValues.cellOf(column, cells);
      if (cell == null) {
        out.varint(0);
      } else {
        out.varint(1).varint(cell.getTimestamp()).string(CellUtil.cloneValue(cell));
      }
    }
    return out.toArray();
  }

  /** The cells that an exact entry covers, in HBase's order. */
  public List<Cell> coveredCells(Entry entry) {
    ByteSource in = new ByteSource(entry.details().covered(), 0);
    List<Cell> cells = new ArrayList<>();
    for (Column<?> column : coveredCells) {
      if (in.varint() != 0) {
        cells.add(
            Internals.cell(
                entry.row(),
                column.familyBytes(),
                column.qualifierBytes(),
                in.varint(),
                in.string()));
      }
    }
    return cells;
  }
}
