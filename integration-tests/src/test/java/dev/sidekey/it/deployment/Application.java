package dev.sidekey.it.deployment;

import dev.sidekey.client.AsyncSidekey;
import dev.sidekey.client.Query;
import dev.sidekey.client.Sidekey;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.sql.ConditionSyntaxException;
import dev.sidekey.sql.WhereClause;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A user's program, which reaches every library that the client carries. {@link DeploymentTest}
 * compiles it for Java 17, so it may use nothing newer.
 */
public final class Application {
  private Application() {}

  public static void main(String[] arguments) throws Exception {
    TableName name = TableName.valueOf(arguments[0]);
    Column<String> city = Column.text("d:address").field("city");
    Column<Long> amount = Column.int64("d:amount");
    WhereClause sql = new WhereClause(List.of(city, amount));

    try (Connection connection = ConnectionFactory.createConnection();
        AsyncConnection async = ConnectionFactory.createAsyncConnection().get()) {
      Sidekey sidekey = Sidekey.on(connection);
      sidekey.createTable(name, KeyLayout.hash().regions(2), "d");
      try (Table table = sidekey.table(name)) {
        for (long order = 0; order < 10; order++) {
          String address = order % 2 == 0 ? "{\"city\": \"Lyon\"}" : "{\"city\": \"Nice\"}";
          Put put = amount.addTo(new Put(Bytes.toBytes("order" + order)), order);
          table.put(Column.text("d:address").addTo(put, address));
        }
      }
      sidekey.createIndex(name, Index.named("by_city").on(city, amount));

      Query lyon = sidekey.query(name).where(city.eq("Lyon").and(sql.parse("amount >= 2")));
      Query ordered = lyon.orderBy(amount.desc());
      byte[] third = ordered.after(ordered.page(2).token()).page(1).rows().get(0).getRow();
      say("third: " + Bytes.toString(third));
      say("sum: " + lyon.sum(amount));
      say("async: " + AsyncSidekey.on(async).query(name).where(city.eq("Nice")).count().get());
      say("consistent: " + sidekey.verify(name, "by_city").isConsistent());
    }
    try {
      sql.parse("amuont = 1");
    } catch (ConditionSyntaxException e) {
      say("suggests: " + e.getMessage().contains("amount"));
    }
  }

  private static void say(String line) {
    System.out.println("> " + line);
  }
}
