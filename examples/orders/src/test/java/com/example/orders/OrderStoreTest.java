package com.example.orders;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sidekey.embedded.HBaseTest;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.client.Connection;
import org.junit.jupiter.api.Test;

@HBaseTest
class OrderStoreTest {
  @Test
  void pagesACustomersOrdersNewestFirst(Connection connection) throws IOException {
    OrderStore store = new OrderStore(connection);
    store.createTable();
    Order older = new Order("A", "ada", Instant.parse("2026-03-01T10:00:00Z"), 500);
    Order newer = new Order("B", "ada", Instant.parse("2026-03-02T10:00:00Z"), 700);
    store.save(older);
    store.save(newer);
    store.save(new Order("C", "bob", Instant.parse("2026-03-03T10:00:00Z"), 900));

    OrderPage first = store.byCustomer("ada", 1);
    OrderPage second = store.byCustomer("ada", 1, first.next().orElseThrow());

    assertEquals(List.of(newer), first.orders());
    assertEquals(new OrderPage(List.of(older), Optional.empty()), second);
  }
}
