package dev.sidekey.client.admin;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Pair;

/** Reads the first rows of regions from all over a table, in bounded time and memory. */
public record RowSampler(Connection connection, TableName table) {
  private static final int REGIONS = 8;
  private static final int ROWS = 1000;
  private static final int BYTES_PER_REGION = 256 << 10;
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** For each of the scans, what it found in the time. */
  public List<List<Result>> sample(List<Scan> scans) throws IOException {
    Pair<byte[][], byte[][]> bounds;
    try (RegionLocator locator = connection.getRegionLocator(table)) {
      bounds = locator.getStartEndKeys();
    }
    int all = bounds.getFirst().length;
    int regions = Math.min(all, REGIONS);
    List<Queue<Result>> samples = new ArrayList<>();
    List<Callable<Boolean>> reads = new ArrayList<>();
    for (Scan scan : scans) {
      Queue<Result> rows = new ConcurrentLinkedQueue<>();
      samples.add(rows);
      for (int region : IntStream.range(0, regions).map(i -> i * all / regions).toArray()) {
        Scan part =
            new Scan(scan)
                .withStartRow(bounds.getFirst()[region])
                .withStopRow(bounds.getSecond()[region])
                .setLimit(ROWS / regions)
                .setMaxResultSize(BYTES_PER_REGION)
                .setCacheBlocks(false);
        reads.add(() -> read(part, rows));
      }
    }
    Errands.run(reads, PATIENCE);
    return samples.stream().map(List::copyOf).toList();
  }

  private boolean read(Scan scan, Queue<Result> rows) throws IOException {
    try (Table opened = connection.getTable(table);
        ResultScanner scanner = opened.getScanner(scan)) {
      long bytes = 0;
      for (Result row = scanner.next(); row != null; row = scanner.next()) {
        rows.add(row);
        bytes += Result.getTotalSizeOfCells(row);
        if (bytes > BYTES_PER_REGION) {
          break;
        }
      }
      return true;
    }
  }
}
