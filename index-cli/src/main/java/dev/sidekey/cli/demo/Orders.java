package dev.sidekey.cli.demo;

import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;

/** Made-up orders, the same on every run. */
record Orders(int count) {
  static final Column<String> REF = Column.text("d:ref");
  static final Column<String> CUSTOMER = Column.text("d:customer");
  static final Column<String> CITY = Column.text("d:city");
  static final Column<Long> AMOUNT = Column.int64("d:amount");
  static final List<Column<?>> COLUMNS = List.of(REF, CUSTOMER, CITY, AMOUNT);
  static final List<Index> INDEXES =
      List.of(
          Index.named("by_ref").on(REF),
          Index.named("by_customer").on(CUSTOMER),
          Index.named("by_city").on(CITY, AMOUNT));

  private static final int ORDERS_PER_CUSTOMER = 10;
  private static final long AMOUNT_LIMIT = 10_000;
  private static final List<String> CITIES =
      List.of(
          "Lyon", "Osaka", "Lagos", "Lima", "Pune", "Leeds", "Quito", "Turin", "Perth", "Accra",
          "Busan", "Porto", "Hanoi", "Cairo", "Denver", "Bergen", "Recife", "Izmir", "Gdansk",
          "Austin");

  record Order(int number, String ref, String customer, String city, long amount) {
    Put toPut() {
      Put put = new Put(Bytes.toBytes("order-" + number));
      REF.addTo(put, ref);
      CUSTOMER.addTo(put, customer);
      CITY.addTo(put, city);
      return AMOUNT.addTo(put, amount);
    }
  }

  Order get(int number) {
    SplittableRandom random = new SplittableRandom(number);
    return new Order(
        number,
        HexFormat.of().toHexDigits(random.nextLong()),
        "customer-" + random.nextInt(Math.ceilDiv(count, ORDERS_PER_CUSTOMER)),
        CITIES.get(random.nextInt(CITIES.size())),
        random.nextLong(AMOUNT_LIMIT));
  }
}
