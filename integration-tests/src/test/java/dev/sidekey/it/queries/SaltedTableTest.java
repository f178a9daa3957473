package dev.sidekey.it.queries;

import static dev.sidekey.it.queries.Tables.D;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.Query;
import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutatorParams;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Under random-salt a key has one row, or somebody is told. */
@ClusterTest
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SaltedTableTest {
  private static final KeyLayout LAYOUT = KeyLayout.randomSalt().regions(4);
  private static final Column<String> NOTE = Column.text("d:note");
  private static final String TWICE = "is stored in several buckets";

  private Cluster cluster;
  private TableName name;
  private Table table;

  @BeforeAll
  void create(Cluster cluster) throws IOException {
    this.cluster = cluster;
    name = Tables.create(cluster, LAYOUT, List.of(Index.named("note").on(NOTE)));
    table = cluster.sidekey().table(name);
  }

  @AfterAll
  void close() throws IOException {
    table.close();
  }

  @Test
  void aSecondPutChangesTheRowOfTheFirst() throws IOException {
    table.put(puts(1, "old"));
    // So thin a sample outruns the scan that looks for its rows; a few keys are looked up singly.
    table.put(puts(20, "newer"));
    table.put(puts(300, "newest"));

    assertThat(with("old").count()).isEqualTo(950);
    assertThat(with("newer").count()).isEqualTo(46);
    assertThat(Tables.keys(with("newest").scan()))
        .containsExactlyInAnyOrder("k1000", "k1300", "k1600", "k1900");

    table.put(puts(1, "last"));
    assertThat(with("last").count()).isEqualTo(1000);
    assertThat(with("old").count()).isZero();
  }

  private static List<Put> puts(int step, String note) {
    return IntStream.iterate(1000, i -> i < 2000, i -> i + step)
        .mapToObj(i -> put("k" + i, note))
        .toList();
  }

  @Test
  void aRowInTwoBucketsFailsReadsAndPutsUntilItIsDeleted() throws IOException {
    byte[] key = Bytes.toBytes("twice");
    try (Table stored = cluster.connection().getTable(name)) {
      for (int bucket : new int[] {0, 3}) {
        stored.put(NOTE.addTo(new Put(KeyLayout.inBucket(bucket, key), 1), "copy"));
      }
      assertThatThrownBy(() -> stored.put(put("unsalted", "x"))).hasMessageContaining("unsalted");
    }

    assertThatThrownBy(() -> table.get(new Get(key))).hasMessageContaining(TWICE);
    assertThatThrownBy(() -> table.put(put("twice", "third"))).hasMessageContaining(TWICE);
    try (var rows = table.getScanner(new Scan().withStartRow(key))) {
      assertThatThrownBy(rows::next).hasMessageContaining(TWICE);
    }
    assertThat(with("third").count()).isZero();

    table.delete(new Delete(key, 1));
    table.put(put("twice", "mended"));
    assertThat(NOTE.valueIn(table.get(new Get(key)))).isEqualTo("mended");
    assertThat(with("copy").count()).isZero();
  }

  @Test
  void whenWritersCreateARowTwiceOneOfThemIsTold() throws Exception {
    var start = new CyclicBarrier(2);
    int doubled = 0;
    try (var threads = Executors.newFixedThreadPool(2)) {
      for (int round = 0; round < 40; round++) {
        String key = "race" + round;
        Callable<Void> writer =
            () -> {
              try (Table own = cluster.sidekey().table(name)) {
                start.await();
                own.put(put(key, key));
                return null;
              }
            };
        List<Throwable> failures =
            threads.invokeAll(List.of(writer, writer)).stream()
                .filter(write -> write.state() == Future.State.FAILED)
                .map(Future::exceptionNow)
                .toList();

        assertThat(failures).allMatch(failure -> failure.getMessage().contains(TWICE));
        assertThat(with(key).count()).isEqualTo(failures.isEmpty() ? 1 : 2);
        doubled += failures.isEmpty() ? 0 : 1;
      }
    }
    assertThat(doubled).as("rounds in which the writers met").isPositive();
  }

  @Test
  void theMutatorSendsWhenItIsFullOrItsTimeIsUp() throws Exception {
    var params = new BufferedMutatorParams(name).setMaxMutations(2);
    try (var writer = cluster.sidekey().bufferedMutator(params, LAYOUT)) {
      writer.mutate(put("m1", "buffered"));
      assertThat(with("buffered").count()).isZero();
      writer.mutate(put("m2", "buffered"));
      assertThat(with("buffered").count()).isEqualTo(2);

      writer.setWriteBufferPeriodicFlush(50);
      writer.mutate(put("m3", "buffered"));
      Await.until("the timer has sent the row", () -> with("buffered").count() == 3);
      writer.mutate(new Delete(Bytes.toBytes("m1")).addFamily(D));
    }
    assertThat(with("buffered").count()).isEqualTo(2);
  }

  @Test
  void theFailureOfATimedFlushReachesTheCaller() throws Exception {
    var failed = new CountDownLatch(1);
    var params =
        new BufferedMutatorParams(name)
            .setWriteBufferPeriodicFlushTimeoutMs(1)
            .listener((failure, _) -> {
              failed.countDown();
              throw failure;
            });
    var writer = cluster.sidekey().bufferedMutator(params, LAYOUT);
    writer.mutate(Column.text("absent:note").addTo(new Put(D), "lost"));
    failed.await();

    assertThatThrownBy(writer::close).isInstanceOf(RetriesExhaustedWithDetailsException.class);
  }

  private Query with(String note) {
    return cluster.sidekey().query(name).where(NOTE.eq(note));
  }

  private static Put put(String key, String note) {
    return NOTE.addTo(new Put(Bytes.toBytes(key)), note);
  }
}
