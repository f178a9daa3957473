package dev.sidekey.it.limits;

import static dev.sidekey.it.limits.SmallHeapServer.N;
import static dev.sidekey.it.limits.SmallHeapServer.TABLE;
import static dev.sidekey.it.limits.SmallHeapServer.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.catalog.Setting;
import dev.sidekey.client.Query;
import dev.sidekey.client.Sidekey;
import dev.sidekey.it.Await;
import dev.sidekey.it.Crowd;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.RefusedException;
import java.util.concurrent.atomic.LongAdder;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Ten times as many heavy queries as the server has handlers, with plain reads and writes beside.
 */
record Overload(Sidekey sidekey) {
  private static final int PLAIN_OPERATIONS = 100;

  void run() throws Exception {
    LongAdder answered = new LongAdder();
    LongAdder refused = new LongAdder();
    Query heavy = sidekey.query(TABLE).where(N.ge(0L)).orderBy(Column.text("d:other"), TEXT);
    try (Table table = sidekey.table(TABLE);
        Crowd crowd = new Crowd()) {
      for (int i = 0; i < 10 * SmallHeapServer.HANDLERS; i++) {
        crowd.repeat(
            "query-" + i,
            () -> {
              try {
                assertThat(heavy.page(5000).rows()).hasSize(5000);
                answered.increment();
              } catch (RefusedException busy) {
                assertThat(busy.reason()).isEqualTo(RefusedException.Reason.BUSY);
                assertThat(busy).hasMessageContaining(Setting.MAX_CONCURRENT_QUERIES.key());
                refused.increment();
              }
            });
      }
      Await.until(
          "some queries are answered and others refused",
          () -> answered.sum() > 0 && refused.sum() > 0);
      long before = answered.sum();
      for (long row = 0; row < PLAIN_OPERATIONS; row++) {
        table.put(TEXT.addTo(new Put(Bytes.toBytes(row)), "changed"));
        assertThat(TEXT.valueIn(table.get(new Get(Bytes.toBytes(row))))).isEqualTo("changed");
      }
      // Were queries to hold every handler, each plain call would wait for a queue of them.
      long meanwhile = answered.sum() - before;
      assertThat(meanwhile).isLessThan(2 * PLAIN_OPERATIONS);
      System.out.printf(
          "Overload: %d plain calls during %d queries; %d queries refused%n",
          2 * PLAIN_OPERATIONS, meanwhile, refused.sum());
    }
  }
}
