package dev.sidekey.client.table;

import dev.sidekey.client.rpc.Futures;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.shaded.guava.collect.Lists;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.metrics.ScanMetrics;
import org.jspecify.annotations.Nullable;

/** A scan of each bucket concerned, merged into the order of the application's keys. */
final class MergedScanner implements ResultScanner {
  private static final int PARALLEL_READERS = 16;

  private final Callable<Table> tables;
  private final Rekeyer toApplication;
  private final boolean metricsWanted;
  private final ScanMetrics metrics = new ScanMetrics();
  private final List<Bucket> drained = new ArrayList<>();
  private final PriorityQueue<Bucket> ready;
  private final boolean limited;
  private int rowsLeft;
  private @Nullable IOException failure;

  /** {@code tables} opens a table for each reader, since one may not be shared between threads. */
  MergedScanner(Callable<Table> tables, Scan scan, KeyLayout layout) throws IOException {
    Refusals.check(scan);
    this.tables = tables;
    this.toApplication = new Rekeyer(layout::applicationKey);
    metricsWanted = scan.isScanMetricsEnabled();
    limited = scan.getLimit() > 0;
    rowsLeft = limited ? scan.getLimit() : Integer.MAX_VALUE;
    Comparator<Bucket> ascending = MergedScanner::compareWithoutBucket;
    ready = new PriorityQueue<>(scan.isReversed() ? ascending.reversed() : ascending);
    drained.addAll(Bucket.of(scan, layout));
  }

  @Override
  public @Nullable Result next() throws IOException {
    if (rowsLeft == 0) {
      return null;
    }
    refill();
    Bucket least = ready.poll();
    if (least == null) {
      return null;
    }
    Bucket second = ready.peek();
    if (second != null && compareWithoutBucket(least, second) == 0) {
      failure = Refusals.storedTwice(toApplication.key(least.page().getFirst().getRow()));
      throw failure;
    }
    Result row = least.page().removeFirst();
    (least.page().isEmpty() ? drained : ready).add(least);
    rowsLeft -= limited ? 1 : 0;
    return toApplication.result(row);
  }

  @Override
  public void close() {
    rowsLeft = 0;
    ready.clear();
    drained.clear();
  }

  /** No scanner stays open on a server, so there is no lease to lose. */
  @Override
  public boolean renewLease() {
    return rowsLeft > 0;
  }

  @Override
  public @Nullable ScanMetrics getScanMetrics() {
    return metricsWanted ? metrics : null;
  }

  private void refill() throws IOException {
    if (failure != null) {
      throw new IOException("The scan failed earlier and cannot go on", failure);
    }
    if (drained.isEmpty()) {
      return;
    }
    List<List<Bucket>> shares =
        Lists.partition(List.copyOf(drained), (drained.size() - 1) / PARALLEL_READERS + 1);
    int wanted = rowsLeft;
    try {
      Futures.await(
          CompletableFuture.allOf(
              shares.stream()
                  .map(share ->
                      Futures.call(
                          () -> read(share, wanted),
                          shares.size() == 1 ? Runnable::run : Workers.POOL))
                  .toArray(CompletableFuture<?>[]::new)));
    } catch (IOException e) {
      failure = e;
      throw e;
    }
    drained.stream().filter(bucket -> !bucket.page().isEmpty()).forEach(ready::add);
    drained.clear();
  }

  private List<Bucket> read(List<Bucket> buckets, int wanted) throws Exception {
    try (Table table = tables.call()) {
      for (Bucket bucket : buckets) {
        bucket.readPage(table, wanted, metrics);
      }
    }
    return buckets;
  }

  private static int compareWithoutBucket(Bucket left, Bucket right) {
    byte[] a = left.page().getFirst().getRow();
    byte[] b = right.page().getFirst().getRow();
    return Arrays.compareUnsigned(a, 1, a.length, b, 1, b.length);
  }
}
