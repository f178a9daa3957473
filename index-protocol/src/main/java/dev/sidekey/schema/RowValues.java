package dev.sidekey.schema;

import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.jspecify.annotations.Nullable;

/** A row, as conditions see it. */
@Internal
@FunctionalInterface
public interface RowValues {
  /** The column's sortable values: one, unless it is an array's elements. Null if it is missing. */
  @Nullable List<byte[]> of(Column<?> column);

  default byte @Nullable [] single(Column<?> column) {
    List<byte[]> values = of(column);
    return values == null ? null : values.get(0);
  }

  /** The row made of {@code cells}, in which the first cell of each column counts. */
  static RowValues ofCells(List<Cell> cells) {
    return column -> {
      Cell cell = cellOf(column, cells);
      return cell == null ? null : column.sortableValues(CellUtil.cloneValue(cell));
    };
  }

  static @Nullable Cell cellOf(Column<?> column, List<Cell> cells) {
    for (Cell cell : cells) {
      if (isCellOf(column, cell)) {
        return cell;
      }
    }
    return null;
  }

  static boolean isCellOf(Column<?> column, Cell cell) {
    return CellUtil.matchingQualifier(cell, column.qualifierBytes())
        && CellUtil.matchingFamily(cell, column.familyBytes());
  }
}
