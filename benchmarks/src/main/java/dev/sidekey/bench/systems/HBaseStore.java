package dev.sidekey.bench.systems;

import dev.sidekey.bench.orders.Order;
import dev.sidekey.bench.orders.Question;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.util.Bytes;

/** An ordinary table with no index, written by the plain client under hashed keys. */
public class HBaseStore implements OrderStore {
  protected final HBaseTables tables;
  protected final TableName name;
  private final KeyLayout layout;

  public HBaseStore(HBaseTables tables) throws IOException {
    this(tables, tables.newTable().build(), tables.layout());
  }

  HBaseStore(HBaseTables tables, TableDescriptor table, KeyLayout layout) throws IOException {
    this.tables = tables;
    this.name = table.getTableName();
    this.layout = layout;
    try (Admin admin = tables.connection().getAdmin()) {
      if (layout.regionCount() == 1) {
        admin.createTable(table);
      } else {
        admin.createTable(table, layout.splitKeys());
      }
    }
  }

  /** For a table that exists. */
  HBaseStore(HBaseTables tables, TableName name, KeyLayout layout) {
    this.tables = tables;
    this.name = name;
    this.layout = layout;
  }

  public TableName name() {
    return name;
  }

  @Override
  public String system() {
    return "hbase";
  }

  @Override
  public void write(List<Order> orders, Change change) throws IOException {
    List<Put> puts = new ArrayList<>(orders.size());
    orders.forEach(order -> puts.add(OrderCells.put(layout.storedKey(order.key()), order, change)));
    try (Table table = tables.connection().getTable(name)) {
      if (puts.size() == 1) {
        table.put(puts.getFirst());
      } else {
        table.put(puts);
      }
    }
  }

  @Override
  public void addIndex() throws IOException {
    throw new UnsupportedOperationException("HBase has no index");
  }

  @Override
  public void flush() throws IOException {
    tables.flush(name);
  }

  @Override
  public void compact() throws Exception {
    tables.compact(name);
  }

  public long dataBytes() throws IOException {
    return tables.bytes(name, "d"::equals);
  }

  @Override
  public long indexBytes() throws IOException {
    return tables.bytes(name, family -> !family.equals("d"));
  }

  /** The floor: it is told the keys. */
  @Override
  public List<Finder> finders() {
    return List.of((question, rows) -> get(question.keys(), rows));
  }

  public long get(List<byte[]> keys, Sink rows) throws Exception {
    List<Get> gets = new ArrayList<>(keys.size());
    keys.forEach(key -> gets.add(new Get(layout.storedKey(key))));
    try (Table table = tables.connection().getTable(name)) {
      for (Result row : table.get(gets)) {
        rows.accept(new OrderCells.Found(row, layout::applicationKey));
      }
    }
    return 0;
  }

  /** A plain Scan for a customer's orders. */
  public long filterScan(Question question, Sink rows) throws Exception {
    var filter =
        new SingleColumnValueFilter(
            Bytes.toBytes(OrderCells.CUSTOMER.family()),
            Bytes.toBytes(OrderCells.CUSTOMER.qualifier()),
            CompareOperator.EQUAL,
            Bytes.toBytes(question.value()));
    filter.setFilterIfMissing(true);
    try (Table table = tables.connection().getTable(name)) {
      return pass(table.getScanner(new Scan().setFilter(filter)), layout::applicationKey, rows);
    }
  }

  static long pass(ResultScanner scanner, UnaryOperator<byte[]> keyOf, Sink rows) throws Exception {
    try (scanner) {
      for (Result row = scanner.next(); row != null; row = scanner.next()) {
        rows.accept(new OrderCells.Found(row, keyOf));
      }
    }
    return 0;
  }

  @Override
  public void close() throws IOException {
    tables.drop(name);
  }
}
