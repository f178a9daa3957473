package dev.sidekey.it.limits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Sidekey;
import dev.sidekey.embedded.EmbeddedHBase;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.shaded.guava.base.Throwables;
import java.nio.file.Path;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;

/** The process of {@link SmallHeapTest}: a server, and the clients that try it. */
final class SmallHeapServer {
  static final Column<Long> N = Column.int64("d:n");
  static final Column<String> TEXT = Column.text("d:text");
  static final TableName TABLE = TableName.valueOf("tried");
  static final int ROWS = 20_000;
  static final int HANDLERS = 4;

  private SmallHeapServer() {}

  static void main(String[] arguments) {
    try {
      tryOut(Path.of(arguments[0]));
    } catch (Exception | AssertionError e) {
      System.out.println(Throwables.getStackTraceAsString(e));
      Runtime.getRuntime().halt(1);
    }
    Runtime.getRuntime().halt(0);
  }

  private static void tryOut(Path directory) throws Exception {
    Configuration settings = new Configuration(false);
    settings.setInt(HConstants.REGION_SERVER_HANDLER_COUNT, HANDLERS);
    settings.setInt("hbase.ipc.server.max.callqueue.length", 1000);
    Connection connection =
        ConnectionFactory.createConnection(
            EmbeddedHBase.start(directory, 0, 1, settings).configuration());
    Sidekey sidekey = Sidekey.on(connection);
    sidekey.createTable(TABLE, KeyLayout.hash().regions(2), "d");
    sidekey.createIndex(TABLE, Index.named("by_n").on(N, TEXT.desc()));
    try (var writer = sidekey.bufferedMutator(TABLE)) {
      for (long row = 0; row < ROWS; row++) {
        writer.mutate(TEXT.addTo(N.addTo(new Put(Bytes.toBytes(row)), row), "text " + row));
      }
    }
    new Overload(sidekey).run();
    Fuzzer fuzzer = new Fuzzer(connection, new Random(Long.getLong("fuzz.seed", 1)));
    fuzzer.tokens(5000);
    fuzzer.requests(Integer.getInteger("fuzz.requests", 2500));

    sidekey.awaitIndex(TABLE, "by_n", _ -> {});
    assertThat(sidekey.verify(TABLE, "by_n").isConsistent()).isTrue();
    assertThat(sidekey.query(TABLE).where(N.ge(0L)).count()).isEqualTo(ROWS);
  }
}
