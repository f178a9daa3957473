package com.example.orders;

import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;

/** Creates a table on the HBase that hbase-site.xml names, and pages through a customer. */
public final class Main {
  private static final int PAGE_SIZE = 4;

  private Main() {}

  public static void main(String[] arguments) throws IOException {
    try (Connection connection = ConnectionFactory.createConnection()) {
      run(new OrderStore(connection), System.out);
    }
  }

  static void run(OrderStore store, PrintStream out) throws IOException {
    store.createTable();
    Instant opening = Instant.parse("2026-01-01T09:00:00Z");
    for (int i = 0; i < 30; i++) {
      store.save(new Order("ORD" + i, "C" + i % 3, opening.plus(Duration.ofHours(i)), 100L * i));
    }

    OrderPage page = store.byCustomer("C1", PAGE_SIZE);
    page.orders().forEach(out::println);
    while (page.next().isPresent()) {
      page = store.byCustomer("C1", PAGE_SIZE, page.next().get());
      out.println();
      page.orders().forEach(out::println);
    }
  }
}
