package dev.sidekey.server.query;

import static dev.sidekey.shaded.guava.base.Preconditions.checkArgument;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.schema.Order;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.schema.RowValues;
import dev.sidekey.server.entry.IndexFormat;
import dev.sidekey.server.hbase.HostRegion;
import dev.sidekey.server.plan.Lookup;
import dev.sidekey.shaded.guava.collect.Collections2;
import dev.sidekey.shaded.guava.collect.Iterables;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.KeyScope;
import dev.sidekey.wire.Messages;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.security.visibility.Authorizations;
import org.jspecify.annotations.Nullable;

/** A query as the server sees it, with what it needs to read of each row. */
final class Question {
  private static final int MAX_SELECTED = 10_000;

  final Condition condition;
  final KeyLayout layout;
  final KeyScope scope;
  final List<Order> order;
  final Calls.Query message;

  /** The columns whose cells are returned; null for all. */
  private final @Nullable List<Column<?>> selected;

  /** The columns whose values are needed besides the condition's. */
  private final List<Column<?>> valued = new ArrayList<>();

  private final HostRegion host;
  private final boolean readsKey;

  Question(Calls.Query message, HostRegion host) throws RefusedException {
    Messages.checkSize(message.getCondition(), host.settings());
    checkArgument(
        message.getRows().getOrderCount() <= Index.MAX_KEYS
            && message.getRows().getColumnsCount() <= MAX_SELECTED,
        "A query may be ordered by %s columns and select %s at most",
        Index.MAX_KEYS,
        MAX_SELECTED);
    this.layout = Catalog.layout(host.table());
    this.message = message;
    this.host = host;
    this.condition = Messages.condition(message.getCondition());
    this.order = Messages.orders(message.getRows().getOrderList());
    this.selected =
        message.hasRows() && !message.getRows().getChosen()
            ? null
            : List.copyOf(
                Collections2.filter(
                    Messages.columns(message.getRows().getColumnsList()),
                    column -> !column.isKey()));
    order.forEach(key -> valued.add(key.column()));
    if (message.getAggregate().hasSum()) {
      valued.add(Messages.column(message.getAggregate().getSum()));
    }
    if (message.getAggregate().hasGroupBy()) {
      valued.add(Messages.column(message.getAggregate().getGroupBy()));
    }
    boolean namesKey = false;
    for (Column<?> column : namedColumns()) {
      if (column.isKey()) {
        namesKey = true;
      } else {
        Catalog.checkFamily(host.table(), column);
      }
    }
    this.readsKey = namesKey;
    this.scope = readsKey ? KeyScope.of(condition, layout) : KeyScope.ALL;
  }

  /** A row's values, with its key among them if the query names that. */
  RowValues withKey(byte[] row, RowValues cells) {
    return readsKey
        ? column -> column.isKey() ? List.of(layout.applicationKey(row)) : cells.of(column)
        : cells;
  }

  /** The scan that reads all that the query may need of a row. */
  Scan template() {
    Scan scan;
    // A scan of some columns would not see a row that lacks them all.
    if (selected == null || mayHoldWithoutCells(condition)) {
      scan = host.wholeRows();
    } else {
      scan = new Scan();
      for (Column<?> column : Iterables.filter(namedColumns(), named -> !named.isKey())) {
        scan.addColumn(column.familyBytes(), column.qualifierBytes());
      }
    }
    return message.getAuthorizationsCount() == 0
        ? scan
        : scan.setAuthorizations(new Authorizations(message.getAuthorizationsList()));
  }

  /** Those of a row's cells that go to the client. */
  List<Cell> returned(List<Cell> cells) {
    List<Column<?>> columns = selected;
    return columns == null
        ? cells
        : cells.stream()
            .filter(cell -> columns.stream().anyMatch(column -> RowValues.isCellOf(column, cell)))
            .toList();
  }

  boolean returnsCells() {
    return selected == null || !selected.isEmpty();
  }

  boolean needsValues() {
    return !valued.isEmpty();
  }

  /** Whether an exact entry holds all that is returned of a matching row. */
  boolean isReturnedBy(IndexFormat format) {
    return selected != null
        && selected.stream().allMatch(format::covers)
        && valued.stream().allMatch(format::tells);
  }

  /** Whether the lookup's exact entries alone answer the query. */
  boolean isAnsweredBy(Lookup lookup) {
    return isReturnedBy(lookup.format())
        && condition.conjuncts().stream()
            .allMatch(conjunct ->
                lookup.settled().contains(conjunct)
                    || conjunct.columns().allMatch(lookup.format()::tells));
  }

  /** Whether hiding a cell can make a row match that did not. */
  boolean matchesMissingCells() {
    return wantsMissing(condition);
  }

  private static boolean wantsMissing(Condition condition) {
    if (condition instanceof Condition.Leaf) {
      return condition instanceof Condition.Missing test && test.isMissing();
    }
    return (condition instanceof Condition.Any any ? any.parts() : condition.conjuncts())
        .stream().anyMatch(Question::wantsMissing);
  }

  private static boolean mayHoldWithoutCells(Condition condition) {
    if (condition instanceof Condition.Leaf leaf) {
      return leaf.column().isKey() || leaf.test(column -> null);
    }
    return condition instanceof Condition.Any any
        ? Iterables.any(any.parts(), Question::mayHoldWithoutCells)
        : Iterables.all(condition.conjuncts(), Question::mayHoldWithoutCells);
  }

  private List<Column<?>> namedColumns() {
    List<Column<?>> named = new ArrayList<>(valued);
    condition.columns().forEach(named::add);
    if (selected != null) {
      named.addAll(selected);
    }
    return named;
  }
}
