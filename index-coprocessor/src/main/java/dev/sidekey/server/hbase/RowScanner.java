package dev.sidekey.server.hbase;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.regionserver.Shipper;

/** Rows in key order. A row's cells are valid until the next call. */
public final class RowScanner implements Closeable {
  private final RegionScanner scanner;
  private boolean more = true;

  RowScanner(RegionScanner scanner) {
    this.scanner = scanner;
  }

  /** The next row's cells; none at the end. */
  public List<Cell> next() throws IOException {
    if (scanner instanceof Shipper blocks) {
      blocks.shipped();
    }
    List<Cell> cells = new ArrayList<>();
    while (more && cells.isEmpty()) {
      more = scanner.nextRaw(cells);
    }
    return cells;
  }

  @Override
  public void close() throws IOException {
    scanner.close();
  }
}
