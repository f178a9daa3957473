package dev.sidekey.client;

import dev.sidekey.client.query.QuerySpec;
import dev.sidekey.client.rpc.Futures;
import dev.sidekey.client.rpc.Servers;
import dev.sidekey.schema.Column;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hbase.client.ResultScanner;

/**
 * A query on one table. It returns the rows that a full scan with its condition would, each once:
 * in the order of their stored keys, unless it has an {@link #orderBy order}.
 *
 * <p>A query that Sidekey declines throws {@link dev.sidekey.schema.RefusedException}.
 */
public final class Query extends QueryBuilder<Query> {
  Query(Servers servers, QuerySpec spec) {
    super(servers, spec);
  }

  @Override
  Query create(Servers servers, QuerySpec spec) {
    return new Query(servers, spec);
  }

  /** All the rows, fetched page by page as they are read. Closing it early stops the work. */
  public ResultScanner scan() throws IOException {
    return new StreamScanner(runner(false).rows(Long.MAX_VALUE));
  }

  /** The first {@code size} rows, or those that follow the token given to {@link #after}. */
  public Page page(int size) throws IOException {
    return Futures.await(async().page(size));
  }

  /** How many rows match, up to the limit. */
  public long count() throws IOException {
    return Futures.await(async().count());
  }

  /** The least value among the matching rows; missing values and NaN do not count. */
  public <T> Optional<T> min(Column<T> column) throws IOException {
    return Futures.await(async().min(column));
  }

  /** The greatest value among the matching rows; missing values and NaN do not count. */
  public <T> Optional<T> max(Column<T> column) throws IOException {
    return Futures.await(async().max(column));
  }

  /** The exact sum over the matching rows; zero if there are no values. */
  public BigDecimal sum(Column<? extends Number> column) throws IOException {
    return Futures.await(async().sum(column));
  }

  /** How many matching rows have each value, in the values' order. Missing values are left out. */
  public <T> Map<T, Long> countBy(Column<T> column) throws IOException {
    return Futures.await(async().countBy(column));
  }

  /** The plan that the servers would use for the rows, without running it. */
  public Explanation explain() throws IOException {
    return Futures.await(async().explain());
  }

  /** Runs the query, drops its rows, and reports the plan and what it cost. */
  public Explanation analyze() throws IOException {
    return Futures.await(async().analyze());
  }

  /** Like {@link #analyze}, for {@link #count}. */
  public Explanation analyzeCount() throws IOException {
    return Futures.await(async().analyzeCount());
  }
}
