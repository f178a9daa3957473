package dev.sidekey.bench.systems;

import static java.util.Objects.requireNonNull;

import dev.sidekey.bench.orders.FoundRow;
import dev.sidekey.bench.orders.Order;
import dev.sidekey.schema.Column;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;

/** An order as HBase's cells. */
public final class OrderCells {
  public static final Column<String> REF = Column.text("d:ref");
  public static final Column<String> CUSTOMER = Column.text("d:cust");
  public static final Column<String> CITY = Column.text("d:city");
  public static final Column<Long> AMOUNT = Column.int64("d:amt");
  public static final Column<String> STATUS = Column.text("d:status");
  public static final Column<byte[]> NOTE = Column.bytes("d:note");

  private OrderCells() {}

  public static Put put(byte[] row, Order order, OrderStore.Change change) {
    Put put = new Put(row);
    if (change != OrderStore.Change.STATUS) {
      CUSTOMER.addTo(put, order.customer());
      CITY.addTo(put, order.city());
      AMOUNT.addTo(put, order.amount());
    }
    if (change != OrderStore.Change.CUSTOMER_CITY_AND_AMOUNT) {
      STATUS.addTo(put, order.status());
    }
    return change == OrderStore.Change.WHOLE_ROW
        ? NOTE.addTo(REF.addTo(put, order.ref()), order.note())
        : put;
  }

  /** {@code keyOf} gives the application's key for the result's. */
  record Found(Result row, UnaryOperator<byte[]> keyOf) implements FoundRow {
    @Override
    public byte[] key() {
      return keyOf.apply(row.getRow());
    }

    @Override
    public long amount() {
      return value(AMOUNT);
    }

    @Override
    public Order whole() {
      return new Order(
          key(), value(REF), value(CUSTOMER), value(CITY), amount(), value(STATUS), value(NOTE));
    }

    private <T> T value(Column<T> column) {
      return requireNonNull(column.valueIn(row));
    }
  }
}
