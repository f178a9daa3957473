package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.BY_N;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.N;
import static dev.sidekey.it.faults.Fixtures.V;
import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.keys;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import java.util.List;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.regionserver.DefaultStoreEngine;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.SteppingSplitPolicy;
import org.apache.hadoop.hbase.regionserver.StoreEngine;
import org.apache.hadoop.hbase.regionserver.throttle.NoLimitThroughputController;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The index family neither follows the table's compaction settings nor gets in their way. */
@ClusterTest
record StoreSettingsTest(Cluster cluster) {
  private static final String ENGINE = StoreEngine.STORE_ENGINE_CLASS_KEY;
  private static final String POLICY = DefaultStoreEngine.DEFAULT_COMPACTION_POLICY_CLASS_KEY;
  private static final String SERVER_PACKAGE = "org.apache.hadoop.hbase.regionserver.";

  /** Their entries are more than Sidekey leaves unpacked. */
  private static final int ROW_COUNT = 3000;

  @ParameterizedTest
  @CsvSource({
    "engine, DateTieredStoreEngine",
    "engine, StripeStoreEngine",
    "policy, compactions.FIFOCompactionPolicy"
  })
  void entriesArePackedUnderAnyEngineOfTheTable(String kind, String className) throws Exception {
    Subject table =
        Subject.plain(
            cluster,
            settings ->
                settings
                    .modifyColumnFamily(Subject.family("d").setTimeToLive(3600).build())
                    .modifyColumnFamily(Subject.family("v").setTimeToLive(3600).build())
                    .setValue(HStore.BLOCKING_STOREFILES_KEY, "1000")
                    .setValue(kind.equals("engine") ? ENGINE : POLICY, SERVER_PACKAGE + className));
    cluster.sidekey().createIndex(table.name(), BY_C);

    table.fill(keys(0, ROW_COUNT), C, "A");
    cluster.flush(table.name());

    awaitPacked(table);
    table.expectNow(finds(C.eq("A"), keys(0, ROW_COUNT)));
  }

  @Test
  void whileCompactionsAreOffNothingIsFlushedEarlyAndAfterwardsPackingResumes() throws Exception {
    Subject table =
        Subject.create(
            cluster,
            settings -> settings.setValue(HStore.BLOCKING_STOREFILES_KEY, "2"),
            BY_C,
            BY_N);
    HRegion region = table.regionOf("r");
    HStore entries = getIndexStore(table);
    cluster.admin().compactionSwitch(false, List.of());
    try {
      for (int file = 0; file < 4; file++) {
        table.fill(keys(0, ROW_COUNT), C, "value " + file);
        region.flushcache(List.of(bytes(Catalog.INDEX_FAMILY)), false, FlushLifeCycleTracker.DUMMY);
      }
      table.fill(keys(0, ROW_COUNT), C, "A");
      // A flush wakes the background work, which decides on an early flush before it settles rows.
      table.write(new Delete(bytes("hidden"), 20), put("hidden", N, 1L, 10));
      region.flushcache(List.of(C.family()), false, FlushLifeCycleTracker.DUMMY);
      HStore data = region.getStore(C.family());
      data.triggerMajorCompaction();
      region.compact(
          data.requestCompaction().orElseThrow(), data, NoLimitThroughputController.INSTANCE);
      Await.until(
          "the hidden row has settled",
          () -> table.states().stream().allMatch(index -> index.unsureRows() == 0));

      assertThat(entries.getStorefilesCount()).isEqualTo(4);
      assertThat(entries.hasTooManyStoreFiles()).as("blocks flushes, and so writes").isFalse();
    } finally {
      cluster.admin().compactionSwitch(true, List.of());
    }

    cluster.flush(table.name());
    awaitPacked(table);
    table.expectAlways(finds(C.eq("A"), keys(0, ROW_COUNT)));
  }

  @Test
  void theTablesSplitPolicyChoosesFromTheDataThoughTheEntriesAreLarger() throws Exception {
    int prefixLength = 4;
    Subject table =
        Subject.create(
            cluster,
            settings ->
                settings
                    .modifyColumnFamily(
                        Subject.family("d")
                            .setBlocksize(1024)
                            .setCompressionType(Compression.Algorithm.GZ)
                            .build())
                    .setCompactionEnabled(false)
                    .setRegionSplitPolicyClassName(SERVER_PACKAGE + "KeyPrefixRegionSplitPolicy")
                    .setValue("KeyPrefixRegionSplitPolicy.prefix_length", "" + prefixLength),
            BY_C);
    table.fill(keys(0, ROW_COUNT), C, "A");
    cluster.flush(table.name());
    HRegion region = table.regionOf("r");
    assertThat(getIndexStore(table).getSize()).isGreaterThan(region.getStore(C.family()).getSize());

    assertThat(region.checkSplit(true).map(Bytes::toStringBinary))
        .hasValueSatisfying(point -> assertThat(point).hasSize(prefixLength).startsWith("r01"));
  }

  /** Gives both daughters every file of family v. */
  public static final class SharingPolicy extends SteppingSplitPolicy {
    @Override
    protected boolean skipStoreFileRangeCheck(String family) {
      return family.equals("v");
    }
  }

  @Test
  void theTablesSplitPolicyDecidesWhichFilesBothDaughtersGet() throws Exception {
    Subject table =
        Subject.create(
            cluster,
            settings ->
                settings
                    .setCompactionEnabled(false)
                    .setRegionSplitPolicyClassName(SharingPolicy.class.getName()),
            BY_C);
    table.write(put("a", C, "A"), put("a", V, "A"));
    cluster.flush(table.name());

    table.split("m");

    assertThat(table.regionOf("z").getStore(V.family()).getStorefilesCount()).isOne();
    assertThat(table.regionOf("z").getStore(C.family()).getStorefilesCount()).isZero();
  }

  private static void awaitPacked(Subject table) throws Exception {
    Await.until(
        "the entries take less than 4 bytes each",
        () -> getIndexStore(table).getStorefilesSize() < 4 * ROW_COUNT);
  }

  private static HStore getIndexStore(Subject table) {
    return table.regionOf("r").getStore(bytes(Catalog.INDEX_FAMILY));
  }
}
