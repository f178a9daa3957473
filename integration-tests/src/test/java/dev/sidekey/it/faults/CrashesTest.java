package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Expectation.followsScan;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.BY_N;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.N;
import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.key;
import static dev.sidekey.it.faults.Fixtures.keys;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Setting;
import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Crowd;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A server dies, and another replays its log. */
@ClusterTest
record CrashesTest(Cluster cluster) {
  /** Family v is empty, so flushing it leaves both the data and the entries to the log. */
  @ParameterizedTest
  @ValueSource(strings = {"v", "d", Catalog.INDEX_FAMILY})
  void theLogRestoresWhateverWasNotFlushed(String flushedFamily) throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    table.fill(List.of("logged", "skipped"), C, "A");
    cluster.flush(table.name());
    table.write(put("logged", C, "B"), put("skipped", C, "S").setDurability(Durability.SKIP_WAL));
    flush(table, flushedFamily);
    kill(table);
    // As without an index, the unlogged write survives only in a flushed file.
    table.expectAlways(
        finds(C.eq("B"), "logged"), finds(C.eq(flushedFamily.equals("d") ? "S" : "A"), "skipped"),
        followsScan(C.eq("A")), followsScan(C.eq("S")));
  }

  @Test
  void aTableThatSkipsTheLogLosesEntriesOnlyWithTheirRows() throws Exception {
    Subject table =
        Subject.create(cluster, settings -> settings.setDurability(Durability.SKIP_WAL), BY_C);
    table.fill(keys(0, 100), C, "A");
    flush(table, "d");
    table.fill(keys(0, 50), C, "B");
    kill(table);
    table.expectAlways(
        finds(C.between("A", "B"), keys(0, 100)), followsScan(C.eq("A")), followsScan(C.eq("B")));
  }

  @Test
  void unloggedWritesCostNoRebuildOnceTheyAreFlushed() throws Exception {
    Subject table =
        Subject.create(
            cluster, settings -> settings.setValue(Setting.BUILD_PAUSED.key(), "true"), BY_C);
    table.write(put("moved", C, "A").setDurability(Durability.SKIP_WAL));
    cluster.move(table.regionOf("r").getRegionInfo());
    table.write(put("flushed", C, "A").setDurability(Durability.SKIP_WAL));
    HRegion region = table.regionOf("r");
    var marker =
        new org.apache.hadoop.fs.Path(region.getRegionFileSystem().getTempDir(), "sidekey");
    assertThat(region.getFilesystem().exists(marker)).isFalse();

    cluster.flush(table.name());
    Await.until("the entries are trusted again", () -> region.getFilesystem().exists(marker));
    kill(table);

    table.expectNow(finds(C.eq("A"), "flushed", "moved"));
    assertThat(table.isBuilt()).isTrue();
  }

  @Test
  void writesInFlightAreInBothOrNeither() throws Exception {
    Subject table = Subject.create(cluster, BY_C, BY_N);
    table.fill(keys(0, 200), N, 1L);
    table.split(key(100));
    cluster.sidekey().dropIndex(table.name(), BY_N.name());
    AtomicInteger round = new AtomicInteger();
    try (Crowd crowd = new Crowd()) {
      for (int i = 0; i < 3; i++) {
        crowd.repeat(
            "writer-" + i, () -> table.fill(keys(0, 200), C, "v" + round.incrementAndGet()));
      }
      Await.until("writes flow", () -> round.get() > 20);
      kill(table);
    }
    table.expectAlways(finds(C.startsWith("v").selecting(C), keys(0, 200)));
  }

  private static void flush(Subject table, String family) throws IOException {
    table.regionOf("r").flushcache(List.of(bytes(family)), false, FlushLifeCycleTracker.DUMMY);
  }

  private void kill(Subject table) throws Exception {
    cluster.servers().kill(cluster.serverOf(table.regionOf("r").getRegionInfo()));
  }
}
