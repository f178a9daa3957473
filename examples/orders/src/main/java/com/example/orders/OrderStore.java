package com.example.orders;

import dev.sidekey.client.Page;
import dev.sidekey.client.Query;
import dev.sidekey.client.Sidekey;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** Orders in HBase, keyed by their id and indexed by customer. Threads may share it. */
public final class OrderStore {
  private static final TableName ORDERS = TableName.valueOf("shop_orders");
  private static final Column<String> CUSTOMER = Column.text("d:cust");
  private static final Column<Instant> PLACED = Column.epochMillis("d:at");
  private static final Column<Long> CENTS = Column.int64("d:cents");

  private final Sidekey sidekey;

  public OrderStore(Connection connection) {
    sidekey = Sidekey.on(connection);
  }

  public void createTable() throws IOException {
    sidekey.createTable(ORDERS, KeyLayout.hash().regions(4), "d");
    sidekey.createIndex(ORDERS, Index.named("by_customer").on(CUSTOMER, PLACED.desc()));
  }

  public void save(Order order) throws IOException {
    Put row = new Put(Bytes.toBytes(order.id()));
    CUSTOMER.addTo(row, order.customer());
    PLACED.addTo(row, order.placed());
    CENTS.addTo(row, order.cents());
    try (Table table = sidekey.table(ORDERS)) {
      table.put(row);
    }
  }

  /** The customer's newest orders. */
  public OrderPage byCustomer(String customer, int size) throws IOException {
    return toOrders(newestFirst(customer).page(size));
  }

  /** The orders that follow an earlier page. */
  public OrderPage byCustomer(String customer, int size, String next) throws IOException {
    return toOrders(newestFirst(customer).after(next).page(size));
  }

  private Query newestFirst(String customer) {
    return sidekey.query(ORDERS).where(CUSTOMER.eq(customer)).orderBy(PLACED.desc());
  }

  private static OrderPage toOrders(Page page) {
    return new OrderPage(
        page.rows().stream().map(OrderStore::toOrder).toList(),
        page.hasMore() ? Optional.of(page.token()) : Optional.empty());
  }

  private static Order toOrder(Result row) {
    return new Order(
        Bytes.toString(row.getRow()),
        CUSTOMER.valueIn(row),
        PLACED.valueIn(row),
        CENTS.valueIn(row));
  }
}
