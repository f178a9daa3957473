package dev.sidekey.it.model;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.util.Bytes;

/** A row as text, which compares by value and reads well in a failure. */
public record Row(String key, List<String> cells) {
  private static final int LONGEST_SHOWN = 60;

  public static Row of(Result result) {
    return of(result, _ -> true);
  }

  static Row of(Result result, Predicate<Cell> wanted) {
    return new Row(
        Bytes.toStringBinary(result.getRow()),
        Arrays.stream(result.rawCells())
            // A key-only result holds one nameless cell.
            .filter(cell -> cell.getFamilyLength() > 0 && wanted.test(cell))
            .map(Row::describe)
            .toList());
  }

  /** Reads a scanner to its end, and closes it. */
  public static List<Result> drain(ResultScanner scanner) throws IOException {
    try (scanner) {
      List<Result> results = new ArrayList<>();
      for (Result result = scanner.next(); result != null; result = scanner.next()) {
        results.add(result);
      }
      return results;
    }
  }

  static String describe(Cell cell) {
    byte[] value = CellUtil.cloneValue(cell);
    return Bytes.toString(CellUtil.cloneFamily(cell))
        + ":"
        + Bytes.toStringBinary(CellUtil.cloneQualifier(cell))
        + "@"
        + cell.getTimestamp()
        + (cell.getType() != Cell.Type.Put
            ? " " + cell.getType()
            : value.length <= LONGEST_SHOWN
                ? "=" + Bytes.toStringBinary(value)
                : "=<" + value.length + " bytes, hash " + Arrays.hashCode(value) + ">");
  }

  @Override
  public String toString() {
    return key + cells;
  }
}
