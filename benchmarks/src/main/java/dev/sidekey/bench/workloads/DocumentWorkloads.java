package dev.sidekey.bench.workloads;

import static dev.sidekey.bench.systems.OrderCells.AMOUNT;
import static dev.sidekey.bench.systems.OrderCells.CITY;
import static dev.sidekey.bench.systems.OrderCells.STATUS;
import static dev.sidekey.bench.workloads.Stage.drain;

import dev.sidekey.bench.orders.Order;
import dev.sidekey.bench.orders.Orders;
import dev.sidekey.bench.orders.Truth;
import dev.sidekey.bench.systems.OrderCells;
import dev.sidekey.bench.systems.OrderStore;
import dev.sidekey.bench.systems.SidekeyStore;
import dev.sidekey.bench.timing.Race;
import dev.sidekey.client.Query;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.Index;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;

/** Times the derived kinds of index, on a table that holds each order as JSON. */
public record DocumentWorkloads(Stage stage) {
  private static final Column<String> DOCUMENT = Column.text("d:doc");
  private static final Column<String> EMAIL = Column.text("d:email");
  private static final Column<String> BUYER = DOCUMENT.field("buyer", "id");
  private static final Column<String> TAGS = DOCUMENT.field("tags").elements();
  private static final Condition OPEN = STATUS.eq("open");
  private static final List<String> NAMES =
      List.of("insert-documents", "any-case-1", "json-10", "tags-10", "partial-covering-200");

  public void run() throws Exception {
    if (!stage.report().wantsAny(NAMES) || !stage.contestants().wants(SidekeyStore.SYSTEM)) {
      return;
    }
    TableName name =
        stage.loadTable(
            "insert-documents",
            stage.orders().count(),
            this::put,
            List.of(
                Index.named("by_email").on(EMAIL.ignoringCase()),
                Index.named("by_buyer").on(BUYER),
                Index.named("by_tag").on(TAGS),
                Index.named("open_by_city").on(CITY).include(AMOUNT).where(OPEN)));
    Orders orders = stage.orders();
    Truth truth = new Truth(orders, _ -> 0);
    Query query = stage.tables().sidekey().query(name);
    Race.Answer<Integer> ordersOfCustomer = customer -> truth.ofCustomer(customer).count();
    stage.solo(
        "any-case-1",
        orders.count(),
        _ -> 1,
        order ->
            drain(query.where(EMAIL.ignoringCase().eq(orders.ref(order) + "@EXAMPLE.ORG")).scan()));
    stage.solo(
        "json-10",
        orders.customers(),
        ordersOfCustomer,
        customer -> drain(query.where(BUYER.eq(Orders.customerName(customer))).scan()));
    stage.solo(
        "tags-10",
        orders.customers(),
        ordersOfCustomer,
        customer -> drain(query.where(TAGS.eq("t" + Orders.customerName(customer))).scan()));
    stage.solo(
        "partial-covering-200",
        orders.cities(),
        city -> truth.inCity(city).filter(Orders::isOpen).count(),
        city -> drain(query.where(CITY.eq(Orders.cityName(city)).and(OPEN)).select(AMOUNT).scan()));
    stage.tables().drop(name);
  }

  private Put put(int number) {
    Order order = stage.orders().get(number);
    String document =
        "{\"buyer\":{\"id\":\""
            + order.customer()
            + "\"},\"tags\":[\"t"
            + order.customer()
            + "\",\""
            + order.city()
            + "\"]}";
    Put put = OrderCells.put(order.key(), order, OrderStore.Change.WHOLE_ROW);
    return EMAIL.addTo(DOCUMENT.addTo(put, document), order.ref() + "@Example.org");
  }
}
