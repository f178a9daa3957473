package dev.sidekey.it.deployment;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Page;
import dev.sidekey.client.Query;
import dev.sidekey.client.Sidekey;
import dev.sidekey.client.Verification;
import dev.sidekey.it.Await;
import dev.sidekey.it.Crowd;
import dev.sidekey.it.Rows;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** Writers and readers on an indexed table, and a record of every write that was acknowledged. */
final class Workload {
  static final Column<String> CITY = Column.text("d:city");
  static final Column<Long> NUMBER = Column.int64("d:number");
  static final Index BY_CITY = Index.named("by_city").on(CITY, NUMBER);

  private static final int BATCH = 20;
  private static final int SETTLERS = 200;
  private static final String HOME = "home";

  /** Leaves the servers that are starting some of the machine. */
  private static final Duration BREATH = Duration.ofMillis(20);

  private final Sidekey sidekey;
  private final TableName name;
  private final Map<String, String> acknowledged = new ConcurrentHashMap<>();
  private final AtomicInteger numbers = new AtomicInteger(SETTLERS);
  private final AtomicInteger writeRounds = new AtomicInteger();
  private final AtomicInteger readRounds = new AtomicInteger();

  /** Creates the table, with some rows that never change. */
  Workload(Sidekey sidekey, TableName name) throws IOException {
    this.sidekey = sidekey;
    this.name = name;
    sidekey.createTable(
        TableDescriptorBuilder.newBuilder(name).setColumnFamily(Sidekey.dataFamily("d")).build(),
        KeyLayout.hash().regions(4),
        List.of(),
        List.of(BY_CITY));
    put(0, SETTLERS, HOME);
  }

  /** Any failure or wrong answer fails the crowd. */
  void runIn(Crowd crowd) {
    crowd.repeat("writer 1", this::write);
    crowd.repeat("writer 2", this::write);
    crowd.repeat("reader", this::read);
  }

  void awaitProgress() throws Exception {
    int writes = writeRounds.get() + 10;
    int reads = readRounds.get() + 3;
    Await.until(
        "writers and readers go on",
        () -> writeRounds.get() >= writes && readRounds.get() >= reads);
  }

  /** Adds rows, moves half of them and deletes one. No later write could hide the loss of one. */
  private void write() throws Exception {
    int from = numbers.getAndAdd(BATCH);
    String city = "city " + from / BATCH % 7;
    put(from, from + BATCH, city);
    put(from, from + BATCH / 2, "moved");
    try (Table table = sidekey.table(name)) {
      table.delete(new Delete(Bytes.toBytes(key(from + BATCH - 1))));
    }
    acknowledged.remove(key(from + BATCH - 1));

    Query own = sidekey.query(name).where(NUMBER.between((long) from, from + BATCH - 1L));
    assertThat(own.where(CITY.in(List.of(city, "moved"))).countBy(CITY))
        .isEqualTo(Map.of(city, BATCH / 2 - 1L, "moved", BATCH / 2L));
    writeRounds.incrementAndGet();
    Thread.sleep(BREATH);
  }

  private void read() throws Exception {
    Query settlers = sidekey.query(name).where(CITY.eq(HOME)).orderBy(NUMBER);
    Page page = settlers.page(SETTLERS / 4);
    List<Result> rows = new ArrayList<>(page.rows());
    while (page.hasMore()) {
      page = settlers.after(page.token()).page(SETTLERS / 4);
      rows.addAll(page.rows());
    }
    assertThat(Rows.keys(rows))
        .isEqualTo(IntStream.range(0, SETTLERS).mapToObj(Workload::key).toList());
    readRounds.incrementAndGet();
    Thread.sleep(BREATH);
  }

  void assertTableHasEveryWrite() throws IOException {
    assertThat(cities(Rows.scan(sidekey.table(name), new Scan()))).isEqualTo(acknowledged);
  }

  /** From its entries alone, which were never rebuilt from the table. */
  void assertIndexHasEveryWrite() throws IOException {
    Query all = sidekey.query(name).where(CITY.ge(""));
    assertThat(cities(Rows.all(all.select(CITY).scan()))).isEqualTo(acknowledged);
    assertThat(all.countBy(CITY))
        .isEqualTo(acknowledged.values().stream().collect(groupingBy(city -> city, counting())));
    Verification found = sidekey.verify(name, BY_CITY.name());
    assertThat(found.counts()).isEmpty();
    assertThat(found.entriesChecked()).isEqualTo(acknowledged.size());
    assertThat(sidekey.status(name))
        .flatMap(region -> region.indexes())
        .allMatch(index -> index.built() && index.rowsBuilt() == 0);
  }

  void put(int from, int to, String city) throws IOException {
    try (Table table = sidekey.table(name)) {
      table.put(
          IntStream.range(from, to)
              .mapToObj(number ->
                  NUMBER.addTo(
                      CITY.addTo(new Put(Bytes.toBytes(key(number))), city), (long) number))
              .toList());
    }
    IntStream.range(from, to).forEach(number -> acknowledged.put(key(number), city));
  }

  private static Map<String, String> cities(List<Result> rows) {
    return rows.stream().collect(toMap(row -> Bytes.toString(row.getRow()), CITY::valueIn));
  }

  private static String key(int number) {
    return "row" + number;
  }
}
