package dev.sidekey.client;

import dev.sidekey.client.query.QueryRunner;
import dev.sidekey.client.query.QuerySpec;
import dev.sidekey.client.rpc.Servers;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.Order;
import java.time.Duration;
import java.util.List;

/**
 * The part of a query that says which rows are wanted. Queries are immutable and safe to share:
 * each method returns a new one.
 *
 * @param <Q> {@link Query} or {@link AsyncQuery}
 */
public abstract sealed class QueryBuilder<Q extends QueryBuilder<Q>> permits Query, AsyncQuery {
  private final Servers servers;
  private final QuerySpec spec;

  QueryBuilder(Servers servers, QuerySpec spec) {
    this.servers = servers;
    this.spec = spec;
  }

  abstract Q create(Servers servers, QuerySpec spec);

  /** Only rows that meet this condition, as well as any given before. */
  public Q where(Condition condition) {
    return create(servers, spec.where(condition));
  }

  /** A missing value sorts last in both directions, and ties go by stored row key. */
  public Q orderBy(Order... order) {
    return create(servers, spec.orderBy(List.of(order)));
  }

  /** Only these columns' cells. A row that has none of them comes as with {@link #keysOnly}. */
  public Q select(Column<?>... columns) {
    return create(servers, spec.select(List.of(columns)));
  }

  /** Only {@link Result#getRow}: each result holds one cell with no name and no value. */
  public Q keysOnly() {
    return select();
  }

  /** At most this many rows, over all pages. */
  public Q limit(long rows) {
    return create(servers, spec.limit(rows));
  }

  /** Continues after the page that gave {@code token}. */
  public Q after(String token) {
    return create(servers, spec.after(token));
  }

  /** Uses only this index, and fails if it cannot serve the query. */
  public Q useIndex(String name) {
    return create(servers, spec.useIndex(name));
  }

  /** Lets the servers read every row where no index serves, instead of refusing. */
  public Q allowScan() {
    return create(servers, spec.allowingScan());
  }

  /** The visibility labels to read with, as in {@link Scan#setAuthorizations}. */
  public Q authorizations(String... labels) {
    return create(servers, spec.authorizations(List.of(labels)));
  }

  /** Fails if it has not finished in this time, counted from the call that runs it. */
  public Q timeout(Duration timeout) {
    return create(servers, spec.timeout(timeout));
  }

  QueryRunner runner(boolean explain) {
    return new QueryRunner(servers, spec, explain);
  }

  AsyncQuery async() {
    return new AsyncQuery(servers, spec);
  }
}
