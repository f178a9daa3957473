package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Expectation.findsNothing;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.BY_N;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.N;
import static dev.sidekey.it.faults.Fixtures.keys;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Crowd;
import dev.sidekey.it.Step;
import dev.sidekey.it.model.Row;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Consistency;
import org.apache.hadoop.hbase.client.Scan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an administrator does to a whole table. */
@ClusterTest
record TablesTest(Cluster cluster) {
  @Test
  void snapshotCloneAndRestore() throws Exception {
    Admin admin = cluster.admin();
    Subject table = Subject.create(cluster, BY_C);
    table.write(put("r", C, "A"));
    String snapshot = snapshot(table);
    table.write(put("r", C, "B"));
    Subject clone = new Subject(cluster, cluster.uniqueName("clone"));
    admin.cloneSnapshot(snapshot, clone.name());
    clone.expectNow(finds(C.eq("A"), "r"), findsNothing(C.eq("B")));

    clone.write(put("in clone", C, "A"));
    table.write(put("in table", C, "B"));
    clone.expectAlways(finds(C.eq("A"), "in clone", "r"), findsNothing(C.eq("B")));
    table.expectAlways(findsNothing(C.eq("A")), finds(C.eq("B"), "in table", "r"));

    restore(table, snapshot);
    table.expectAlways(finds(C.eq("A"), "r"), findsNothing(C.eq("B")));
  }

  @Test
  void aSnapshotTakenDuringWritesAndFlushes() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    AtomicInteger round = new AtomicInteger();
    Step write = () -> table.fill(keys(0, 100), C, "v" + round.incrementAndGet());
    write.run();
    String snapshot;
    try (Crowd crowd = new Crowd()) {
      crowd.repeat("writer", write);
      crowd.repeat("flusher", () -> table.regionOf("r").flush(true));
      snapshot = snapshot(table);
    }
    restore(table, snapshot);
    table.expectAlways(finds(C.startsWith("v").selecting(C), keys(0, 100)));
  }

  @Test
  void aSnapshotOlderThanTheIndex() throws Exception {
    Subject table = Subject.plain(cluster, _ -> {});
    table.write(put("r", C, "A"));
    String snapshot = snapshot(table);
    cluster.sidekey().createIndex(table.name(), BY_C);
    table.write(put("r", C, "B"));
    restore(table, snapshot);
    assertThat(cluster.sidekey().indexes(table.name())).isEmpty();
    cluster.sidekey().createIndex(table.name(), BY_C);
    table.expectAlways(finds(C.eq("A"), "r"), findsNothing(C.eq("B")));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void truncate(boolean keepSplits) throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    table.write(put("r1", C, "A"));
    table.split("r1");
    table.expectNow(finds(C.eq("A"), "r1"));
    cluster.admin().disableTable(table.name());
    cluster.admin().truncateTable(table.name(), keepSplits);
    table.write(put("r2", C, "A"));
    assertThat(cluster.sidekey().indexes(table.name())).containsExactly(BY_C);
    table.expectAlways(finds(C.eq("A"), "r2"));
  }

  @Test
  void disableAndEnableNeedNoRebuild() throws Exception {
    Subject table =
        Subject.create(
            cluster, settings -> settings.setValue("sidekey.build.rows.per.second", "10"), BY_C);
    table.fill(keys(0, 2000), C, "A");
    cluster.admin().disableTable(table.name());
    assertThatThrownBy(() -> C.eq("A").count(table.query())).isInstanceOf(IOException.class);
    cluster.admin().enableTable(table.name());
    assertThat(table.isBuilt()).isTrue();
    table.expectAlways(finds(C.eq("A"), keys(0, 2000)));
  }

  @Test
  void regionReplicasNeitherAnswerNorShowEntries() throws Exception {
    Subject table = Subject.create(cluster, settings -> settings.setRegionReplication(2), BY_C);
    table.fill(keys(0, 100), C, "A");
    cluster.flush(table.name());
    table.fill(keys(0, 50), C, "B");
    cluster.sidekey().createIndex(table.name(), BY_N);
    table.fill(keys(0, 10), N, 1L);
    table.expectAlways(
        finds(C.eq("A"), keys(50, 100)),
        finds(C.eq("B"), keys(0, 50)),
        finds(N.eq(1L), keys(0, 10)));
    assertThat(table.scan(new Scan().setConsistency(Consistency.TIMELINE).setReplicaId(1)))
        .map(row -> Row.of(row).key())
        .isEqualTo(keys(0, 100));
  }

  private String snapshot(Subject table) throws IOException {
    String name = table.name().getNameAsString();
    cluster.admin().snapshot(name, table.name());
    return name;
  }

  private void restore(Subject table, String snapshot) throws IOException {
    cluster.admin().disableTable(table.name());
    cluster.admin().restoreSnapshot(snapshot, false);
    cluster.admin().enableTable(table.name());
    cluster.admin().deleteSnapshot(snapshot);
  }
}
