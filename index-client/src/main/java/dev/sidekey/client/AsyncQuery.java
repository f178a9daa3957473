package dev.sidekey.client;

import static dev.sidekey.shaded.guava.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.sidekey.client.query.QuerySpec;
import dev.sidekey.client.query.RowStream;
import dev.sidekey.client.rpc.Futures;
import dev.sidekey.client.rpc.Servers;
import dev.sidekey.client.rpc.Tally;
import dev.sidekey.schema.Column;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.apache.hadoop.hbase.client.Result;

/** A query whose results are futures. The methods mean what those of {@link Query} do. */
public final class AsyncQuery extends QueryBuilder<AsyncQuery> {
  AsyncQuery(Servers servers, QuerySpec spec) {
    super(servers, spec);
  }

  @Override
  AsyncQuery create(Servers servers, QuerySpec spec) {
    return new AsyncQuery(servers, spec);
  }

  /**
   * Passes the rows to {@code consumer} in batches, in order. The next batch is fetched when the
   * future that it returns completes with true; false ends the query.
   */
  public CompletableFuture<Void> scan(Function<List<Result>, CompletableFuture<Boolean>> consumer) {
    return rows(Long.MAX_VALUE, false).thenCompose(rows -> drain(rows, consumer));
  }

  public CompletableFuture<Page> page(int size) {
    checkArgument(size > 0, "A page has at least one row, not %s", size);
    // One row more than the page tells whether another page follows.
    return rows(size + 1L, false)
        .thenCompose(stream ->
            stream
                .take(size)
                .thenCompose(rows ->
                    stream.hasNext().thenApply(more -> new Page(rows, stream.token(), more))));
  }

  public CompletableFuture<Long> count() {
    return runner(false).count(tally -> {});
  }

  public <T> CompletableFuture<Optional<T>> min(Column<T> column) {
    return runner(false).first(column, column);
  }

  public <T> CompletableFuture<Optional<T>> max(Column<T> column) {
    return runner(false).first(column, column.desc());
  }

  public CompletableFuture<BigDecimal> sum(Column<? extends Number> column) {
    return runner(false).sum(column);
  }

  public <T> CompletableFuture<Map<T, Long>> countBy(Column<T> column) {
    return runner(false).countBy(column);
  }

  public CompletableFuture<Explanation> explain() {
    return runner(true).plan().thenApply(tally -> new Explanation(tally.plans(), null));
  }

  public CompletableFuture<Explanation> analyze() {
    LongAdder returned = new LongAdder();
    Function<List<Result>, CompletableFuture<Boolean>> counter =
        batch -> {
          returned.add(batch.size());
          return CompletableFuture.completedFuture(true);
        };
    return rows(Long.MAX_VALUE, true)
        .thenCompose(rows ->
            drain(rows, counter).thenApply(done -> Explanation.of(rows.tally(), returned.sum())));
  }

  public CompletableFuture<Explanation> analyzeCount() {
    AtomicReference<Tally> cost = new AtomicReference<>();
    return runner(true)
        .count(cost::set)
        .thenApply(count -> Explanation.of(requireNonNull(cost.get()), count));
  }

  private CompletableFuture<RowStream> rows(long wanted, boolean explain) {
    return Futures.call(() -> runner(explain).rows(wanted), Runnable::run);
  }

  private static CompletableFuture<Void> drain(
      RowStream rows, Function<List<Result>, CompletableFuture<Boolean>> consumer) {
    AtomicBoolean wanted = new AtomicBoolean(true);
    return Futures.repeatWhile(
        wanted::get,
        () ->
            rows.nextBatch()
                .thenCompose(batch ->
                    batch.isEmpty()
                        ? CompletableFuture.completedFuture(false)
                        : consumer.apply(batch))
                .thenAccept(wanted::set));
  }
}
