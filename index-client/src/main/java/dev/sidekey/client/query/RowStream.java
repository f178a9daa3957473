package dev.sidekey.client.query;

import dev.sidekey.client.rpc.Fanout;
import dev.sidekey.client.rpc.Futures;
import dev.sidekey.client.rpc.Servers;
import dev.sidekey.client.rpc.Tally;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.shaded.guava.math.LongMath;
import dev.sidekey.shaded.guava.primitives.Ints;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.RowReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/** A query's rows, fetched as they are asked for. Servers keep nothing between its calls. */
public final class RowStream {
  private static final int BATCH_ROWS = 1000;

  private final QuerySpec query;
  private final Fanout fanout;
  private final Merger merger;
  private final long limit;
  private byte[] after;
  private long rowsReturned;
  private RowReader.@Nullable Row next;

  /** Of the query's rows, the caller will look at {@code wanted} at most. */
  RowStream(Servers servers, QuerySpec query, long wanted, boolean explain)
      throws RefusedException {
    Position start = Position.of(query);
    this.query = query;
    this.after = start.after();
    this.rowsReturned = start.rowsReturned();
    this.limit = Math.min(query.limit(), LongMath.saturatedAdd(rowsReturned, wanted));
    this.fanout = query.begin(servers);
    Calls.Query message = query.message().setRows(query.rowsMessage()).setExplain(explain).build();
    this.merger =
        query.order().isEmpty()
            ? new KeyOrderMerger(fanout, message, after)
            : new SortedMerger(fanout, message, after);
  }

  /** The next few rows; none only at the end. */
  public CompletableFuture<List<Result>> nextBatch() {
    return hasNext().thenApply(more -> takeReady(new ArrayList<>(), BATCH_ROWS));
  }

  /** The next {@code count} rows; fewer only at the end. */
  public CompletableFuture<List<Result>> take(int count) {
    List<Result> rows = new ArrayList<>();
    return Futures.repeatWhile(
            () -> takeReady(rows, count).size() < count && needsRound(), this::fetch)
        .thenApply(done -> rows);
  }

  public CompletableFuture<Boolean> hasNext() {
    return Futures.repeatWhile(this::needsRound, this::fetch).thenApply(done -> peek() != null);
  }

  /** Continues after the last row that was taken. */
  public String token() {
    return new Position(after, rowsReturned).token(query);
  }

  public Tally tally() {
    return fanout.tally();
  }

  private List<Result> takeReady(List<Result> rows, int count) {
    for (RowReader.Row row = peek(); row != null && rows.size() < count; row = peek()) {
      next = null;
      rowsReturned++;
      after = query.order().isEmpty() ? row.storedKey() : row.sortKey();
      // A Result takes its key from its first cell, so a row without cells gets a nameless one.
      rows.add(
          Result.create(
              row.cells().isEmpty()
                  ? List.of(new KeyValue(row.key(), null, null, 0L, (byte[]) null))
                  : row.cells()));
    }
    return rows;
  }

  private RowReader.@Nullable Row peek() {
    if (next == null && rowsReturned < limit) {
      next = merger.poll();
    }
    return next;
  }

  private boolean needsRound() {
    return peek() == null && rowsReturned < limit && merger.hasPending();
  }

  private CompletableFuture<Void> fetch() {
    return merger.fetch(Ints.saturatedCast(limit - rowsReturned));
  }
}
