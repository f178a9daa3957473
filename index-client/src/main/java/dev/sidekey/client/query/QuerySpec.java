package dev.sidekey.client.query;

import static dev.sidekey.shaded.guava.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.sidekey.client.rpc.Fanout;
import dev.sidekey.client.rpc.Servers;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.Order;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.Messages;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a caller said about a query.
 *
 * @param selected null for whole rows
 * @param forcedIndex empty to let the servers choose
 */
public record QuerySpec(
    TableName table,
    Condition condition,
    List<Order> order,
    @Nullable List<Column<?>> selected,
    long limit,
    @Nullable String token,
    String forcedIndex,
    boolean allowScan,
    List<String> authorizations,
    @Nullable Duration timeout) {

  public static QuerySpec of(TableName table) {
    return new QuerySpec(
        table,
        Condition.always(),
        List.of(),
        null,
        Long.MAX_VALUE,
        null,
        "",
        false,
        List.of(),
        null);
  }

  public QuerySpec where(Condition also) {
    return with(draft -> draft.condition = condition.and(also));
  }

  public QuerySpec orderBy(List<Order> by) {
    checkArgument(
        by.size() <= Index.MAX_KEYS,
        "A query may be ordered by %s columns at most",
        Index.MAX_KEYS);
    by.forEach(key ->
        checkArgument(
            !key.column().isElements(),
            "Cannot order by %s, which has several values",
            key.column().label()));
    return with(draft -> draft.order = by);
  }

  public QuerySpec select(List<Column<?>> columns) {
    return with(draft -> draft.selected = columns);
  }

  public QuerySpec limit(long rows) {
    checkArgument(rows >= 0, "A limit cannot be negative: %s", rows);
    return with(draft -> draft.limit = rows);
  }

  public QuerySpec after(String page) {
    return with(draft -> draft.token = requireNonNull(page));
  }

  public QuerySpec useIndex(String name) {
    return with(draft -> draft.forcedIndex = name);
  }

  public QuerySpec allowingScan() {
    return with(draft -> draft.allowScan = true);
  }

  public QuerySpec authorizations(List<String> labels) {
    return with(draft -> draft.authorizations = labels);
  }

  public QuerySpec timeout(Duration allowed) {
    checkArgument(
        !allowed.isNegative() && !allowed.isZero(), "A timeout must be positive: %s", allowed);
    return with(draft -> draft.timeout = allowed);
  }

  private QuerySpec with(Consumer<Draft> change) {
    Draft draft = new Draft(this);
    change.accept(draft);
    return new QuerySpec(
        table,
        draft.condition,
        draft.order,
        draft.selected,
        draft.limit,
        draft.token,
        draft.forcedIndex,
        draft.allowScan,
        draft.authorizations,
        draft.timeout);
  }

  /** A copy that can be changed. */
  private static final class Draft {
    Condition condition;
    List<Order> order;
    @Nullable List<Column<?>> selected;
    long limit;
    @Nullable String token;
    String forcedIndex;
    boolean allowScan;
    List<String> authorizations;
    @Nullable Duration timeout;

    Draft(QuerySpec from) {
      condition = from.condition;
      order = from.order;
      selected = from.selected;
      limit = from.limit;
      token = from.token;
      forcedIndex = from.forcedIndex;
      allowScan = from.allowScan;
      authorizations = from.authorizations;
      timeout = from.timeout;
    }
  }

  Fanout begin(Servers servers) {
    return servers.begin(table, timeout).narrowedBy(condition);
  }

  Calls.Query.Builder message() {
    return Calls.Query.newBuilder()
        .setCondition(Messages.of(condition))
        .setForcedIndex(forcedIndex)
        .setAllowScan(allowScan)
        .addAllAuthorizations(authorizations);
  }

  Calls.Rows.Builder rowsMessage() {
    Calls.Rows.Builder rows = Calls.Rows.newBuilder().addAllOrder(Messages.ofOrders(order));
    return selected == null
        ? rows
        : rows.setChosen(true).addAllColumns(Messages.ofColumns(selected));
  }
}
