package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.it.BulkLoad;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Rows;
import dev.sidekey.it.Step;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.wal.WALActionsListener;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.wal.WAL;
import org.apache.hadoop.hbase.wal.WALEdit;
import org.apache.hadoop.hbase.wal.WALKey;
import org.junit.jupiter.api.Test;

/** Where entries are stored, and that plain clients can neither see nor touch them. */
@ClusterTest
record IndexFamilyTest(Cluster cluster) {
  private static final byte[] FAMILY = bytes(Catalog.INDEX_FAMILY);

  @Test
  void anEntryAndItsRowShareOneRegionAndOneLogEdit() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    table.split("m");
    cluster.awaitIndexes(table.name());
    HRegion upper = table.regionOf("row");
    List<List<Cell>> edits = new CopyOnWriteArrayList<>();
    WALActionsListener listener =
        new WALActionsListener() {
          @Override
          public void visitLogEntryBeforeWrite(RegionInfo region, WALKey key, WALEdit edit) {
            if (region.equals(upper.getRegionInfo()) && !edit.isMetaEdit()) {
              edits.add(edit.getCells().stream().<Cell>map(KeyValue::new).toList());
            }
          }
        };
    WAL log =
        cluster
            .utility()
            .getMiniHBaseCluster()
            .getRegionServer(cluster.serverOf(upper.getRegionInfo()))
            .getWAL(upper.getRegionInfo());
    log.registerWALActionsListener(listener);
    try {
      table.write(put("row", C, "A"));
    } finally {
      log.unregisterWALActionsListener(listener);
    }

    assertThat(edits)
        .filteredOn(
            edit -> edit.stream().anyMatch(cell -> CellUtil.matchingRows(cell, bytes("row"))))
        .singleElement()
        .satisfies(edit -> {
          assertThat(edit)
              .map(cell -> Bytes.toString(CellUtil.cloneFamily(cell)))
              .containsExactlyInAnyOrder("d", Catalog.INDEX_FAMILY);
          assertThat(edit)
              .allMatch(cell -> upper.getRegionInfo().containsRow(CellUtil.cloneRow(cell)));
        });
    table.expectAlways(finds(C.eq("A"), "row"));
  }

  @Test
  void plainReadsNeverShowIt() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    // The region's header has this key too.
    String header = "\\x00";
    table.fill(List.of(header, "r"), C, "A");
    for (Scan scan : List.of(new Scan(), new Scan().setRaw(true), new Scan().setReversed(true))) {
      assertThat(table.scan(scan)).extracting(Result::size).containsExactly(1, 1);
    }
    try (Table plain = table.open()) {
      assertThat(plain.get(new Get(bytes(header))).size()).isOne();
      assertThat(plain.get(List.of(new Get(bytes(header)), new Get(bytes("r")))))
          .extracting(Result::size)
          .containsExactly(1, 1);
      assertThat(plain.get(new Get(bytes(header)).addFamily(FAMILY)).size()).isZero();
      assertThat(table.scan(new Scan().addFamily(FAMILY))).isEmpty();
      assertThat(table.scan(new Scan().addFamily(FAMILY).setRaw(true).setTimeRange(0, 5)))
          .isEmpty();

      plain.delete(new Delete(bytes(header)));
      assertThat(plain.exists(new Get(bytes(header)))).isFalse();
    }
    cluster.move(table.regionOf("r").getRegionInfo());
    table.expectAlways(finds(C.eq("A"), "r"));
  }

  @Test
  void clientsCannotWriteIt() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    table.write(put("r", C, "A"));
    byte[] row = bytes("r");
    try (Table plain = table.open()) {
      plain.put(new Put(row).addColumn(FAMILY, row, row));
      plain.put(put("mixed", C, "M").addColumn(FAMILY, row, row));
      plain.delete(new Delete(row).addFamily(FAMILY));
      assertRefused(() -> plain.increment(new Increment(row).addColumn(FAMILY, row, 1)));
      assertRefused(() -> plain.append(new Append(row).addColumn(FAMILY, row, row)));
      assertRefused(() ->
          plain.checkAndMutate(
              CheckAndMutate.newBuilder(row).ifNotExists(FAMILY, row).build(put("r", C, "B"))));
    }
    BulkLoad files = BulkLoad.of(cluster, List.of(new KeyValue(row, FAMILY, row, 1, row)));
    files.into(table.name());

    cluster.flush(table.name());
    for (HStoreFile file : table.regionOf("r").getStore(FAMILY).getStorefiles()) {
      assertThat(file.getLastKey().map(CellUtil::cloneRow).orElseThrow()).startsWith(0);
    }
    table.expectAlways(finds(C.eq("A"), "r"), finds(C.eq("M"), "mixed"));
  }

  @Test
  void entriesStayHiddenWhenTheGuardIsRemoved() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    table.write(put("r", C, "A"));

    table.alter(settings -> settings.removeCoprocessor(Catalog.GUARD));

    for (Scan scan : List.of(new Scan(), new Scan().setRaw(true))) {
      assertThat(Rows.keys(table.scan(scan))).containsExactly("r");
    }
  }

  private static void assertRefused(Step step) {
    assertThatThrownBy(step::run)
        .isInstanceOf(IOException.class)
        .hasStackTraceContaining("Sidekey");
  }
}
