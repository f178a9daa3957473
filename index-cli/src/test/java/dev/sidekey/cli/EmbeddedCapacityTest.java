package dev.sidekey.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.sidekey.embedded.EmbeddedHBase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Fills an embedded HBase with small tables. It must hold 200 for each 2 GB of heap. The property
 * {@code capacity.heap.mb} sets the heap, which is small by default so that the test is short.
 */
class EmbeddedCapacityTest {
  private static final int HEAP_MB = Integer.getInteger("capacity.heap.mb", 128);
  private static final int MIN_TABLE_COUNT = Math.ceilDiv(200 * HEAP_MB, 2048);
  private static final String FULL_MESSAGE = "The embedded HBase is full";
  private static final Path SAMPLE_FILE = Path.of("../samples/orders.csv").toAbsolutePath();

  @Test
  @Timeout(value = 15, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void fullServerRefusesTablesAndRestarts(@TempDir Path directory) throws Exception {
    int tableCount = 0;
    Process server = Outcome.start(directory, getOptions(HEAP_MB), "serve", "--port", "0");
    try {
      assertThat(server.inputReader(UTF_8).readLine()).isEqualTo("ready");
      int port = EmbeddedHBase.portOf(directory.resolve(".sidekey")).orElseThrow();
      Outcome outcome = importTable(port, tableCount);
      while (outcome.status() == 0 && tableCount < 2 * MIN_TABLE_COUNT) {
        outcome = importTable(port, ++tableCount);
      }

      outcome.assertFailed(1, FULL_MESSAGE);
      assertThat(outcome.err()).contains("table t" + tableCount, "-Xmx");
      assertThat(tableCount).isGreaterThanOrEqualTo(MIN_TABLE_COUNT);
      assertGrowthRefused(port);
    } finally {
      server.destroyForcibly().waitFor();
    }

    String[] query = {"query", "t" + (tableCount - 1), "city = 'Lyon'", "--count"};
    Outcome.of(Outcome.start(directory, getOptions(HEAP_MB * 3 / 8), query))
        .assertFailed(1, "Cannot start the embedded HBase");
    assertThat(Outcome.of(Outcome.start(directory, getOptions(HEAP_MB), query)).lines())
        .containsExactly("23");
  }

  /** G1 reports the whole of -Xmx as the heap, so that tables fill the capacity exactly. */
  private static List<String> getOptions(int heapMegabytes) {
    return List.of("-Xmx" + heapMegabytes + "m", "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError");
  }

  private static Outcome importTable(int port, int ordinal) {
    return Outcome.inThisProcess(
        "",
        List.of(
            "import",
            "t" + ordinal,
            SAMPLE_FILE.toString(),
            "--index=city",
            "--zk=127.0.0.1:" + port));
  }

  private static void assertGrowthRefused(int port) throws IOException {
    TableName table = TableName.valueOf("t0");
    try (Connection connection =
            ConnectionFactory.createConnection(EmbeddedHBase.configuration(port));
        Admin admin = connection.getAdmin()) {
      admin.snapshot("snapshot", table);

      assertThatIOException()
          .isThrownBy(() -> admin.cloneSnapshot("snapshot", TableName.valueOf("clone")))
          .withMessageContaining(FULL_MESSAGE);
      assertThatIOException()
          .isThrownBy(() -> admin.addColumnFamily(table, ColumnFamilyDescriptorBuilder.of("more")))
          .withMessageContaining(FULL_MESSAGE);
      assertThatIOException()
          .isThrownBy(() -> admin.split(table, Bytes.toBytes("a")))
          .withMessageContaining(FULL_MESSAGE);
    }
  }
}
