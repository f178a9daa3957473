package dev.sidekey.it.docs;

import dev.sidekey.client.Query;
import dev.sidekey.client.Sidekey;
import dev.sidekey.it.Cluster;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** The names that the manual's examples may assume. Each becomes the body of {@link #run}. */
public abstract class Preamble {
  static final String IMPORTS =
      """
      import dev.sidekey.client.*;
      import dev.sidekey.client.Query;
      import dev.sidekey.schema.*;
      import dev.sidekey.sql.*;
      import java.math.*;
      import java.time.*;
      import java.util.*;
      import java.util.concurrent.*;
      import org.apache.hadoop.conf.Configuration;
      import org.apache.hadoop.hbase.*;
      import org.apache.hadoop.hbase.client.*;
      import org.apache.hadoop.hbase.filter.*;
      import org.apache.hadoop.hbase.util.Bytes;
      """;

  protected final Column<String> city = Column.text("d:city");
  protected final Column<Long> amount = Column.int64("d:amount");
  protected final Column<String> customer = Column.text("d:customer");
  protected final Column<Instant> placed = Column.epochMillis("d:placed");
  protected final Column<String> phone = Column.text("d:phone");
  protected final Column<String> email = Column.text("d:email");
  protected final String typed = "ADA@example.com";
  protected final List<Put> puts = IntStream.range(0, 50).mapToObj(this::row).toList();

  protected Configuration configuration;
  protected Connection connection;
  protected Sidekey sidekey;
  protected TableName orders;
  protected TableName users;
  protected Query query;

  protected abstract void run() throws Exception;

  /** Gives the example tables of its own, with rows and indexes, unless it creates them itself. */
  final void prepare(Cluster cluster, String code) throws IOException {
    configuration = cluster.configuration();
    connection = cluster.connection();
    sidekey = cluster.sidekey();
    orders = cluster.uniqueName("orders");
    users = orders;
    query = sidekey.query(orders).where(city.eq("Lyon"));
    if (code.contains("createTable(")) {
      return;
    }
    sidekey.createTable(
        TableDescriptorBuilder.newBuilder(orders).setColumnFamily(Sidekey.dataFamily("d")).build(),
        KeyLayout.hash().regions(2),
        List.of(),
        List.of(
            Index.named("given_city").on(city, amount),
            Index.named("given_amount").on(amount),
            Index.named("given_customer").on(customer, placed.desc()),
            Index.named("given_phone").on(phone),
            Index.named("given_email").on(email.ignoringCase())));
    try (Table table = sidekey.table(orders)) {
      table.put(puts);
    }
  }

  private Put row(int number) {
    Put row = new Put(Bytes.toBytes("order-" + number));
    city.addTo(row, "Lyon");
    amount.addTo(row, 10L * number);
    customer.addTo(row, "C42");
    placed.addTo(row, Instant.ofEpochSecond(number));
    phone.addTo(row, "555-" + number);
    return email.addTo(row, number == 0 ? "ada@example.com" : number + "@example.com");
  }
}
