package dev.sidekey.bench.workloads;

import static dev.sidekey.bench.systems.OrderCells.AMOUNT;
import static dev.sidekey.bench.systems.OrderCells.CITY;
import static dev.sidekey.bench.systems.OrderCells.CUSTOMER;
import static dev.sidekey.bench.systems.OrderCells.REF;
import static dev.sidekey.bench.systems.OrderCells.STATUS;
import static dev.sidekey.bench.systems.SidekeyStore.amounts;
import static dev.sidekey.bench.workloads.Stage.drain;

import dev.sidekey.bench.orders.Orders;
import dev.sidekey.bench.orders.Truth;
import dev.sidekey.bench.systems.SidekeyStore;
import dev.sidekey.client.Query;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import dev.sidekey.schema.Condition;
import java.util.List;
import java.util.stream.IntStream;

/** Times Sidekey's other kinds of query on the race's table. */
record FeatureWorkloads(Stage stage, Truth truth, SidekeyStore store) {
  static final List<String> NAMES =
      List.of(
          "keys-1000",
          "or",
          "in-100",
          "sorted-page",
          "by-key",
          "top-20-descending",
          "any-20",
          "max",
          "sum",
          "count-by",
          "stream",
          "stream-ordered",
          "verify");

  private static final int HALF = Orders.AMOUNTS / 2;

  void run() throws Exception {
    values(store.query(), stage.orders());
    ranges(store.query(), stage.orders().amountsOf(10_000), stage.orders().amountsOf(100_000));
    if (stage.report().wants("verify")) {
      stage.time(
          "verify",
          store.system(),
          () -> {
            if (!stage
                .tables()
                .sidekey()
                .verify(store.name(), SidekeyStore.index(0).name())
                .isConsistent()) {
              throw new IllegalStateException("The index does not match its table");
            }
          });
    }
  }

  private void values(Query query, Orders orders) throws Exception {
    stage.solo(
        "keys-1000",
        orders.cities(),
        city -> truth.inCity(city).count(),
        city -> drain(query.where(inCity(city)).keysOnly().scan()));
    stage.solo(
        "or",
        orders.count(),
        order -> truth.ofCustomer(0).count() + (orders.customer(order, 0) == 0 ? 0 : 1),
        order ->
            drain(
                query
                    .where(CUSTOMER.eq(Orders.customerName(0)).or(REF.eq(orders.ref(order))))
                    .scan()));
    stage.solo(
        "in-100",
        orders.count() - 100,
        _ -> 100,
        first ->
            drain(
                query
                    .where(
                        REF.in(IntStream.range(first, first + 100).mapToObj(orders::ref).toList()))
                    .scan()));
    stage.solo(
        "sorted-page",
        orders.cities(),
        _ -> 20,
        city -> query.where(inCity(city)).orderBy(AMOUNT.desc()).page(20).rows().size());
    stage.solo(
        "by-key",
        orders.count(),
        _ -> 1,
        order -> drain(query.where(Column.key(ColumnType.BYTES).eq(orders.key(order))).scan()));
  }

  private void ranges(Query query, int narrow, int wide) throws Exception {
    stage.solo(
        "top-20-descending",
        HALF,
        _ -> 20,
        from ->
            drain(query.where(amounts(from, from + HALF)).orderBy(AMOUNT.desc()).limit(20).scan()));
    stage.solo(
        "any-20",
        HALF,
        _ -> 20,
        from -> drain(query.where(amounts(from, from + HALF)).limit(20).scan()));
    stage.solo(
        "max",
        HALF,
        _ -> 1,
        from -> query.where(amounts(from, from + HALF)).max(AMOUNT).stream().count());
    stage.solo(
        "sum",
        HALF,
        _ -> 1,
        from -> query.where(amounts(from, from + narrow)).sum(AMOUNT).signum());
    stage.solo(
        "count-by",
        HALF,
        from -> truth.countAmounts(from, from + narrow),
        from ->
            query.where(amounts(from, from + narrow)).countBy(STATUS).values().stream()
                .mapToLong(Long::longValue)
                .sum());
    stage.solo(
        "stream",
        HALF,
        from -> truth.countAmounts(from, from + wide),
        from -> drain(query.where(amounts(from, from + wide)).scan()));
    stage.solo(
        "stream-ordered",
        HALF,
        from -> truth.countAmounts(from, from + wide),
        from -> drain(query.where(amounts(from, from + wide)).orderBy(AMOUNT).scan()));
  }

  private static Condition inCity(int city) {
    return CITY.eq(Orders.cityName(city));
  }
}
