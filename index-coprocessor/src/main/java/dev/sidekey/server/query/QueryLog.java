package dev.sidekey.server.query;

import dev.sidekey.catalog.Setting;
import dev.sidekey.schema.Column;
import dev.sidekey.server.hbase.Internals;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.server.region.Metrics;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.util.Bytes;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records what a call cost: in the metrics, and in the log if it was slow. */
final class QueryLog {
  private static final Logger LOG = LoggerFactory.getLogger(QueryLog.class);
  private static final int MAX_COLUMNS = 20;

  private QueryLog() {}

  static void record(QueryContext context, IndexedRegion host) {
    Metrics metrics = host.metrics();
    long nanos = context.call.elapsedNanos();
    metrics.query.updateNanos(nanos);
    metrics.entriesRead.increment(context.entriesRead.sum());
    metrics.rowsFetched.increment(context.rowsFetched.sum());
    metrics.rowsScanned.increment(context.rowsScanned.sum());
    metrics.rowsReturned.increment(context.rowsReturned.sum());
    long millis = TimeUnit.NANOSECONDS.toMillis(nanos);
    if (millis >= host.host().settings().get(Setting.SLOW_QUERY_MILLIS)) {
      metrics.slowQueries.increment();
      // Columns and plans name no values. Their names are the caller's, so they are escaped.
      String columns =
          context
              .question
              .condition
              .columns()
              .map(Column::label)
              .distinct()
              .limit(MAX_COLUMNS)
              .toList()
              .toString();
      LOG.warn(
          "Slow query on {} by {}: {} ms, columns {}, plan {}, {} entries read, {} rows fetched, {} scanned, {} returned",
          host.host().info().getTable(),
          Internals.caller(),
          millis,
          Bytes.toStringBinary(Bytes.toBytes(columns)),
          context.lastPlan(),
          context.entriesRead,
          context.rowsFetched,
          context.rowsScanned,
          context.rowsReturned);
    }
  }
}
