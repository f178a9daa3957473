package dev.sidekey.server.admin;

import dev.sidekey.server.call.Call;
import dev.sidekey.server.hbase.Family;
import dev.sidekey.server.hbase.HostRegion;
import dev.sidekey.server.hbase.RowScanner;
import dev.sidekey.server.hbase.Snapshot;
import dev.sidekey.server.region.IndexedRegion;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.Cell;

/** How many rows a region has: exactly if they are few, or else estimated from the first ones. */
record RowCount(long rows, boolean estimated) {
  private static final int MAX_COUNTED = 100_000;
  private static final int ROWS_PER_CHECKPOINT = 256;

  static RowCount of(Call call, IndexedRegion region) throws IOException {
    HostRegion host = region.host();

    long rows = 0;
    long cells = 0;
    try (Snapshot snapshot = host.snapshot();
        RowScanner scanner =
            snapshot.scanner(host.wholeRows().setCacheBlocks(false), host.keys())) {
      for (List<Cell> row = scanner.next(); !row.isEmpty(); row = scanner.next()) {
        rows++;
        cells += row.size();
        if (rows % ROWS_PER_CHECKPOINT == 0) {
          call.checkpoint(host);
          if (rows >= MAX_COUNTED || call.isPastTwoSlices()) {
            long stored = host.dataFamilies().stream().mapToLong(Family::cells).sum();
            return new RowCount(Math.max(rows, (long) ((double) stored / cells * rows)), true);
          }
        }
      }
    }
    return new RowCount(rows, false);
  }
}
