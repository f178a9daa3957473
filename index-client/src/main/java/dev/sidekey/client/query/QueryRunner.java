package dev.sidekey.client.query;

import static dev.sidekey.shaded.guava.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.sidekey.bytes.ByteRanges;
import dev.sidekey.client.rpc.Fanout;
import dev.sidekey.client.rpc.Futures;
import dev.sidekey.client.rpc.Servers;
import dev.sidekey.client.rpc.Tally;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Order;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.Messages;
import dev.sidekey.wire.Protocol;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.util.Bytes;

/** Each thing that can be asked of a query, as a future. */
public record QueryRunner(Servers servers, QuerySpec query, boolean explain) {
  public RowStream rows(long wanted) throws RefusedException {
    return new RowStream(servers, query, wanted, explain);
  }

  public CompletableFuture<Long> count(Consumer<Tally> explained) {
    Fanout fanout = begin();
    LongAdder count = new LongAdder();
    return aggregate(fanout, Calls.Aggregate.newBuilder(), part -> count.add(part.getCount()))
        .thenApply(done -> {
          explained.accept(fanout.tally());
          return Math.min(count.sum(), query.limit());
        });
  }

  public CompletableFuture<BigDecimal> sum(Column<? extends Number> column) {
    checkWholeResult();
    AtomicReference<BigDecimal> sum = new AtomicReference<>(BigDecimal.ZERO);
    return aggregate(
            begin(),
            Calls.Aggregate.newBuilder().setSum(Messages.of(column)),
            part -> sum.accumulateAndGet(new BigDecimal(part.getSum()), BigDecimal::add))
        .thenApply(done -> requireNonNull(sum.get()));
  }

  public <T> CompletableFuture<Map<T, Long>> countBy(Column<T> column) {
    checkWholeResult();
    Map<byte[], Long> counts = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    return aggregate(
            begin(),
            Calls.Aggregate.newBuilder().setGroupBy(Messages.of(column)),
            part -> {
              part.getGroupsList()
                  .forEach(group ->
                      counts.merge(group.getValue().toByteArray(), group.getCount(), Long::sum));
              if (counts.size() > part.getMaxGroups()) {
                throw new CompletionException(Protocol.tooManyGroups(part.getMaxGroups()));
              }
            })
        .thenApply(done -> {
          // Sorted by the column's own order, which also lets byte arrays be looked up.
          Map<T, Long> byValue =
              new TreeMap<>(Comparator.comparing(column::sortable, Bytes.BYTES_COMPARATOR));
          counts.forEach(
              (value, count) -> byValue.merge(column.type().fromSortable(value), count, Long::sum));
          return byValue;
        });
  }

  /**
   * The least or greatest value is that of the first row in that order, which an index finds at
   * once.
   */
  public <T> CompletableFuture<Optional<T>> first(Column<T> column, Order order) {
    checkWholeResult();
    QuerySpec ordered =
        query
            .where(column.matching(ByteRanges.ALL))
            .orderBy(List.of(order))
            .select(List.of(column));
    return Futures.call(() -> new RowStream(servers, ordered, 1, false), Runnable::run)
        .thenCompose(rows -> rows.take(1))
        .thenApply(rows -> rows.stream().findFirst().map(column::valueIn));
  }

  public CompletableFuture<Tally> plan() {
    Fanout fanout = begin();
    Calls.Query.Builder message =
        query.message().setRows(query.rowsMessage()).setExplain(true).setPlanOnly(true);
    return fanout
        .gather(ByteRanges.ALL, Calls.Request.newBuilder().setQuery(message).build(), part -> {})
        .thenApply(done -> fanout.tally());
  }

  private CompletableFuture<Void> aggregate(
      Fanout fanout, Calls.Aggregate.Builder aggregate, Consumer<Calls.Part> consumer) {
    checkArgument(
        query.token() == null,
        "Counts and sums cover the whole result; they cannot start after a page");
    return fanout.gather(
        ByteRanges.ALL,
        Calls.Request.newBuilder()
            .setQuery(query.message().setAggregate(aggregate).setExplain(explain))
            .build(),
        consumer);
  }

  private void checkWholeResult() {
    checkArgument(
        query.limit() == Long.MAX_VALUE && query.token() == null,
        "min, max, sum and countBy cover the whole result; remove the limit and the page token");
  }

  private Fanout begin() {
    return query.begin(servers);
  }
}
