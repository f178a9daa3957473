package dev.sidekey.client;

import dev.sidekey.client.query.RowStream;
import dev.sidekey.client.rpc.Futures;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.metrics.ScanMetrics;
import org.jspecify.annotations.Nullable;

/** A query's rows as an ordinary HBase scanner. */
final class StreamScanner implements ResultScanner {
  private @Nullable RowStream rows;
  private Iterator<Result> batch = Collections.emptyIterator();

  StreamScanner(RowStream rows) {
    this.rows = rows;
  }

  @Override
  public @Nullable Result next() throws IOException {
    if (!batch.hasNext() && rows != null) {
      batch = Futures.await(rows.nextBatch()).iterator();
    }
    return batch.hasNext() ? batch.next() : null;
  }

  @Override
  public void close() {
    rows = null;
    batch = Collections.emptyIterator();
  }

  /** Servers hold no lease, so there is none to lose. */
  @Override
  public boolean renewLease() {
    return rows != null;
  }

  /** Null, as for a scan without metrics; {@link Query#analyze} gives a query's costs. */
  @Override
  public @Nullable ScanMetrics getScanMetrics() {
    return null;
  }
}
