package dev.sidekey.cli.output;

import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Names and decodes the cells of a query's rows. The row key comes first. */
public final class RowView {
  private final @Nullable Column<?> keyColumn;
  private final String keyHeading;
  private final SequencedMap<String, Column<?>> columns = new LinkedHashMap<>();
  private final Set<String> knownCells = new HashSet<>();
  private final boolean showsOtherCells;

  /** Every cell: those of {@code known} by their types, and then any others. */
  public static RowView ofAllCells(List<Column<?>> known, @Nullable Column<?> keyColumn) {
    return new RowView(known, keyColumn, true);
  }

  public static RowView of(List<Column<?>> selected, @Nullable Column<?> keyColumn) {
    return new RowView(selected.stream().distinct().toList(), keyColumn, false);
  }

  private RowView(List<Column<?>> shown, @Nullable Column<?> keyColumn, boolean showsOtherCells) {
    this.keyColumn = keyColumn;
    this.showsOtherCells = showsOtherCells;
    for (Column<?> column : shown) {
      knownCells.add(column.label());
      if (!column.equals(keyColumn)) {
        columns.put(heading(column, shown), column);
      }
    }
    String heading = keyColumn == null ? "key" : keyColumn.qualifier();
    while (columns.containsKey(heading)) {
      heading = "_" + heading;
    }
    keyHeading = heading;
  }

  public List<String> headings() {
    List<String> headings = new ArrayList<>(columns.keySet());
    headings.addFirst(keyHeading);
    return headings;
  }

  public Map<String, Value> values(Result row) {
    Map<String, Value> values = new LinkedHashMap<>();
    Value key = key(row.getRow());
    values.put(keyHeading, key);
    columns.forEach((heading, column) -> {
      Value value = valueOf(column, row);
      if (value != null) {
        values.put(heading, value);
      }
    });
    if (keyColumn != null) {
      // Another writer may have changed the cell, and then the key no longer stands for it.
      Value cell = valueOf(keyColumn, row);
      if (cell != null && !cell.text().equals(key.text())) {
        values.put(keyColumn.label(), cell);
      }
    }
    if (showsOtherCells) {
      for (Cell cell : row.rawCells()) {
        String name =
            Bytes.toString(CellUtil.cloneFamily(cell))
                + ":"
                + Value.ofCell(ColumnType.TEXT, CellUtil.cloneQualifier(cell)).text();
        if (!knownCells.contains(name)) {
          values.putIfAbsent(name, Value.raw(CellUtil.cloneValue(cell)));
        }
      }
    }
    return values;
  }

  private Value key(byte[] row) {
    if (keyColumn == null) {
      return Value.raw(row);
    }
    Value text = Value.ofCell(ColumnType.TEXT, row);
    Value number = Value.ofCell(ColumnType.NUMBER_TEXT, row);
    return keyColumn.type().isNumber() && number.text().equals(text.text()) ? number : text;
  }

  private static <T> @Nullable Value valueOf(Column<T> column, Result row) {
    byte[] cell = row.getValue(Bytes.toBytes(column.family()), Bytes.toBytes(column.qualifier()));
    if (cell == null) {
      return null;
    }
    if (column.isElements()) {
      return Value.ofCell(ColumnType.TEXT, cell);
    }
    if (!column.isJson()) {
      return Value.ofCell(column.type(), cell);
    }
    T field = column.valueIn(row);
    return field == null ? null : Value.of(column.type(), field);
  }

  /** The shortest name that no other column could have. */
  private static String heading(Column<?> column, List<Column<?>> all) {
    if (all.stream().filter(other -> other.label().equals(column.label())).count() > 1) {
      return column.toString();
    }
    boolean isPlain =
        !column.isJson() && !column.ignoresCase() && !column.qualifier().contains(":");
    return isPlain
            && all.stream().filter(other -> other.qualifier().equals(column.qualifier())).count()
                == 1
        ? column.qualifier()
        : column.label();
  }
}
