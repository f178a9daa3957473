package dev.sidekey.client.table;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.metrics.ScanMetrics;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A scan's rows that share their first stored byte, which are in the application's order. Each page
 * has a scanner of its own, as one left open would lose its lease while other buckets are read.
 */
final class Bucket {
  private static final int SCAN_BYTES = 32 << 20;
  private static final int MAX_PAGE_BYTES = 2 << 20;
  private static final int FIRST_ROWS_OF_SCAN = 4096;
  private static final int MAX_PAGE_ROWS = 1 << 17;
  private static final int GROWTH = 4;

  private final Scan rest;
  private final int pageBytes;
  private final Deque<Result> page = new ArrayDeque<>();
  private int pageRows;
  private boolean exhausted;

  /** {@code stored} is this bucket's to change. The scan has {@code buckets} like it. */
  private Bucket(Scan stored, int buckets) {
    pageBytes = Math.min(SCAN_BYTES / buckets, MAX_PAGE_BYTES);
    pageRows = FIRST_ROWS_OF_SCAN / buckets;
    rest = stored.setMaxResultSize(pageBytes).setAsyncPrefetch(false);
  }

  /** The buckets that together hold the rows of an application's scan. */
  static List<Bucket> of(Scan scan, KeyLayout layout) throws IOException {
    if (layout.bucketCount() == 0) {
      return List.of(new Bucket(ofReversedKey(scan, layout), 1));
    }
    int[] numbers = layout.buckets(keysOf(scan));
    List<Bucket> buckets = new ArrayList<>();
    for (int number : numbers) {
      buckets.add(new Bucket(within(number, scan), numbers.length));
    }
    return buckets;
  }

  private static Scan ofReversedKey(Scan scan, KeyLayout layout) throws IOException {
    if (!scan.isGetScan()) {
      throw Refusals.of(
          "A Scan of several rows",
          "the layout "
              + layout.name()
              + " keeps no order of keys. A query with allowScan() reads them all, in stored order");
    }
    byte[] stored = layout.storedKey(scan.getStartRow());
    return new Scan(scan).withStartRow(stored, true).withStopRow(stored, true);
  }

  /** At least the keys that the scan may return. */
  private static ByteRange keysOf(Scan scan) {
    byte[] low = scan.isReversed() ? scan.getStopRow() : scan.getStartRow();
    byte[] high = scan.isReversed() ? scan.getStartRow() : scan.getStopRow();
    boolean withHigh = scan.isReversed() ? scan.includeStartRow() : scan.includeStopRow();
    return new ByteRange(low, withHigh && high.length > 0 ? ByteRange.justAfter(high) : high);
  }

  private static Scan within(int bucket, Scan scan) throws IOException {
    byte[] prefix = {(byte) bucket};
    // No stored key is a single byte, so these two may be included or not.
    byte[] above = ByteRange.afterPrefix(prefix);
    byte[] start = scan.getStartRow();
    byte[] stop = scan.getStopRow();
    Scan stored = new Scan(scan);
    if (start.length == 0) {
      stored.withStartRow(scan.isReversed() ? above : prefix, true);
    } else {
      stored.withStartRow(Bytes.add(prefix, start), scan.includeStartRow());
    }
    return stop.length == 0
        ? stored.withStopRow(scan.isReversed() ? prefix : above, false)
        : stored.withStopRow(Bytes.add(prefix, stop), scan.includeStopRow());
  }

  /** The rows read and not yet taken, under their stored keys. */
  Deque<Result> page() {
    return page;
  }

  /** Reads up to {@code wanted} further rows; none only at the end. */
  void readPage(Table table, int wanted, ScanMetrics total) throws IOException {
    if (exhausted) {
      return;
    }
    int rows = Math.min(pageRows, wanted);
    long bytes = 0;
    try (ResultScanner scanner = table.getScanner(new Scan(rest).setLimit(rows))) {
      while (!exhausted && page.size() < rows && bytes < pageBytes) {
        Result row = scanner.next();
        if (row == null) {
          exhausted = true;
        } else {
          page.add(row);
          bytes += Result.getTotalSizeOfCells(row);
          rest.withStartRow(row.getRow(), false);
          exhausted = Bytes.equals(row.getRow(), rest.getStopRow());
        }
      }
      if (scanner.getScanMetrics() != null) {
        scanner.getScanMetrics().getMetricsMap(false).forEach(total::addToCounter);
      }
    }
    pageRows = bytes < pageBytes ? Math.min(GROWTH * rows, MAX_PAGE_ROWS) : page.size();
  }
}
