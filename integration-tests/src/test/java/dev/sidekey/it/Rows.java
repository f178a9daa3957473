package dev.sidekey.it;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Reads rows, and puts them in forms to compare. The smoke test compiles this class for Java 17.
 */
public final class Rows {
  private Rows() {}

  /** Closes the table. */
  public static List<Result> scan(Table table, Scan scan) throws IOException {
    try (table) {
      return all(table.getScanner(scan));
    }
  }

  /** Closes the scanner. Unlike its iterator, this leaves a failure unwrapped. */
  public static List<Result> all(ResultScanner scanner) throws IOException {
    try (scanner) {
      List<Result> rows = new ArrayList<>();
      for (Result row = scanner.next(); row != null; row = scanner.next()) {
        rows.add(row);
      }
      return rows;
    }
  }

  public static List<String> keys(List<Result> rows) {
    return rows.stream().map(row -> Bytes.toStringBinary(row.getRow())).toList();
  }

  /** Each row's cells, with their keys, timestamps and values. */
  public static List<List<String>> cells(List<Result> rows) {
    return rows.stream()
        .map(row ->
            Stream.of(row.rawCells())
                .map(cell ->
                    "%s=%s"
                        .formatted(
                            CellUtil.getCellKeyAsString(cell).replaceFirst("/vlen=.*", ""),
                            Bytes.toStringBinary(CellUtil.cloneValue(cell))))
                .toList())
        .toList();
  }
}
