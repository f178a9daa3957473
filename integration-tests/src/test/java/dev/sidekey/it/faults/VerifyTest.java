package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Expectation.followsScan;
import static dev.sidekey.it.faults.Fixtures.BY_N;
import static dev.sidekey.it.faults.Fixtures.N;
import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.key;
import static dev.sidekey.it.faults.Fixtures.keys;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Verification;
import dev.sidekey.it.BulkLoad;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Crowd;
import dev.sidekey.it.model.Field;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Delete;
import org.junit.jupiter.api.Test;

/** The checker that ends every other scenario. */
@ClusterTest
record VerifyTest(Cluster cluster) {
  @Test
  void namesDamageAndRepairMendsIt() throws Exception {
    Subject table = Subject.create(cluster, BY_N);
    table.batch(keys(0, 1000).stream().map(row -> put(row, N, 1L, 1)).toList());
    table.split(key(500));
    cluster.awaitIndexes(table.name());
    cluster.majorCompact(table.name());
    table.write(put("text", Field.text("d:n"), "abc"));
    behindTheIndex(table, "added", KeyValue.Type.Put, N.encode(1L));
    behindTheIndex(table, key(10), KeyValue.Type.DeleteColumn, new byte[0]);
    behindTheIndex(table, key(900), KeyValue.Type.Put, N.encode(2L));
    String[] findings = {
      "missing added",
      "stale " + key(10),
      "missing " + key(900),
      "stale " + key(900),
      "undecodable text"
    };

    Verification found = cluster.sidekey().verify(table.name(), BY_N.name());
    assertThat(found.isConsistent()).isFalse();
    assertThat(found.examples()).map(Object::toString).containsExactlyInAnyOrder(findings);
    assertThat(found.count(Verification.Kind.MISSING)).isEqualTo(2);
    assertThat(found.count(Verification.Kind.STALE)).isEqualTo(2);

    assertThat(cluster.sidekey().repair(table.name(), BY_N.name()).counts())
        .isEqualTo(found.counts());
    table.expectAlways(followsScan(N.eq(1L)), finds(N.eq(2L), key(900)));
  }

  @Test
  void raisesNoFalseAlarmBesideWriters() throws Exception {
    Subject table = Subject.create(cluster, BY_N);
    table.fill(keys(0, 3000), N, 0L);
    try (Crowd crowd = new Crowd()) {
      for (int seed = 0; seed < 3; seed++) {
        Random random = new Random(seed);
        crowd.repeat(
            "writer-" + seed,
            () -> {
              String row = key(random.nextInt(3000));
              table.write(
                  random.nextInt(5) == 0 ? new Delete(bytes(row)) : put(row, N, random.nextLong()));
            });
      }
      for (int round = 0; round < 20; round++) {
        Verification found = cluster.sidekey().verify(table.name(), BY_N.name());
        assertThat(found.examples()).isEmpty();
        assertThat(found.rowsChecked()).isGreaterThan(1000);
        if (round % 5 == 0) {
          cluster.majorCompact(table.name());
        }
      }
    }
    table.expectAlways(followsScan(N.ge(0L)));
  }

  /** Gives the store a file directly, which passes no hook. */
  private void behindTheIndex(Subject table, String row, KeyValue.Type type, byte[] value)
      throws IOException {
    Cell cell = new KeyValue(bytes(row), N.family(), N.qualifier(), 2, type, value);
    BulkLoad.of(cluster, List.of(cell)).addToStore(table.regionOf(row).getStore(N.family()));
  }
}
