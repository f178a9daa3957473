package dev.sidekey.client.admin;

import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import dev.sidekey.shaded.guava.base.Utf8;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Judges whether a cell was written as a type. Decoding is not enough: any 8 bytes are an int64.
 */
public final class TypeFit {
  /** The likelier first. */
  private static final List<ColumnType<?>> IN_CELLS =
      List.of(
          ColumnType.NUMBER_TEXT,
          ColumnType.ISO_DATE,
          ColumnType.ISO_TIMESTAMP,
          ColumnType.TEXT,
          ColumnType.BOOLEAN,
          ColumnType.INT16,
          ColumnType.INT32,
          ColumnType.INT64,
          ColumnType.EPOCH_MILLIS,
          ColumnType.FLOAT,
          ColumnType.DOUBLE,
          ColumnType.DECIMAL);

  private static final List<ColumnType<?>> IN_JSON =
      List.of(
          ColumnType.INT64,
          ColumnType.DECIMAL,
          ColumnType.BOOLEAN,
          ColumnType.ISO_DATE,
          ColumnType.ISO_TIMESTAMP,
          ColumnType.TEXT);

  /** Their values seldom read as text. Those of an int16 often do. */
  private static final Set<ColumnType<?>> SELDOM_PRINTABLE =
      Set.of(
          ColumnType.BOOLEAN,
          ColumnType.INT32,
          ColumnType.INT64,
          ColumnType.EPOCH_MILLIS,
          ColumnType.FLOAT,
          ColumnType.DOUBLE);

  private TypeFit() {}

  public static boolean fits(Column<?> column, byte[] cell) {
    if (column.isUndecodable(cell)) {
      return false;
    }
    if (column.isJson()) {
      // An array decodes even if none of its elements does.
      return hasValues(column, cell) || !hasValues(retyped(column, ColumnType.TEXT), cell);
    }
    if (column.type().equals(ColumnType.TEXT)) {
      return Utf8.isWellFormed(cell)
          && allBytes(cell, b -> b >= ' ' || b == '\t' || b == '\n' || b == '\r');
    }
    return !SELDOM_PRINTABLE.contains(column.type()) || !allBytes(cell, b -> b >= ' ' && b <= '~');
  }

  /** The types that fit the most cells, if that is most of them. Whole cells are always bytes. */
  public static List<ColumnType<?>> best(Column<?> column, List<byte[]> cells) {
    List<ColumnType<?>> types = column.isJson() ? IN_JSON : IN_CELLS;
    // Text fits whatever the types written as text do, and must not hide them for a few stray
    // cells.
    long most = types.stream().mapToLong(type -> fitting(column, type, cells)).max().orElse(0);
    long enough = Math.max(cells.size() / 2 + 1, most * 9 / 10);
    List<ColumnType<?>> best =
        types.stream().filter(type -> fitting(column, type, cells) >= enough).toList();
    return best.isEmpty() && !column.isJson() ? List.of(ColumnType.BYTES) : best;
  }

  private static long fitting(Column<?> column, ColumnType<?> type, List<byte[]> cells) {
    Column<?> retyped = retyped(column, type);
    return cells.stream().filter(cell -> fits(retyped, cell)).count();
  }

  private static Column<?> retyped(Column<?> column, ColumnType<?> type) {
    return new Column<>(
        column.family(), column.qualifier(), type, column.path(), column.isElements(), false);
  }

  private static boolean hasValues(Column<?> column, byte[] cell) {
    List<byte[]> values = column.sortableValues(cell);
    return values != null && !values.isEmpty();
  }

  private static boolean allBytes(byte[] cell, IntPredicate test) {
    return IntStream.range(0, cell.length).map(i -> cell[i] & 0xFF).allMatch(test);
  }
}
