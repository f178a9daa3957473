package dev.sidekey.it.operations;

import static dev.sidekey.it.operations.Orders.BY_CITY;
import static dev.sidekey.it.operations.Orders.CITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.client.Detachment;
import dev.sidekey.client.Sidekey;
import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Crowd;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.regionserver.ConstantSizeRegionSplitPolicy;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@ClusterTest
record DetachTest(Cluster cluster) {
  private static final Index BY_TAG = Index.named("by_tag").on(Column.text("d:tags").elements());

  @AfterEach
  void deleteSnapshots() throws Exception {
    cluster.admin().deleteSnapshots(Pattern.compile("detach_.*"));
  }

  @Test
  void leavesTheTableAsItWasBesideWritersAndFreshDaughters() throws Exception {
    Sidekey sidekey = cluster.sidekey();
    Orders orders =
        Orders.create(
                cluster,
                table ->
                    table
                        .setRegionSplitPolicyClassName(
                            ConstantSizeRegionSplitPolicy.class.getName())
                        // The daughters keep their references.
                        .setCompactionEnabled(false))
            .fill(0, 300);
    TableDescriptor ordinary = orders.descriptor();
    sidekey.createIndex(orders.name(), BY_CITY);
    sidekey.createIndex(orders.name(), BY_TAG);
    sidekey.setBuildRate(orders.name(), 50_000);
    cluster.flush(orders.name());
    orders.cluster().split(orders.name(), Orders.key(150));
    assertThat(cluster.regions(orders.name()))
        .allMatch(region -> region.getStore(Bytes.toBytes("_i")).hasReferences());

    AtomicInteger written = new AtomicInteger(300);
    try (Crowd crowd = new Crowd()) {
      crowd.repeat("writer", () -> orders.fill(written.get(), written.incrementAndGet()));
      sidekey.detach(orders.name());
    }
    assertThat(orders.descriptor()).isEqualTo(ordinary);
    assertThat(orders.scan()).hasSize(written.get()).allMatch(row -> row.size() == 2);
    for (HRegion region : cluster.regions(orders.name())) {
      assertThat(region.getCoprocessorHost().getCoprocessors())
          .noneMatch(name -> name.contains("Sidekey"));
      assertThat(region.getRegionFileSystem().getFamilies()).containsExactly("d");
    }

    orders.fill(0, 100, number -> CITY.addTo(Orders.order(number), "Bern"));
    sidekey.createIndex(orders.name(), BY_CITY);
    orders.assertIndexAgreesWithScan();
    cluster.split(orders.name(), Orders.key(50));
    orders.assertIndexAgreesWithScan();
  }

  @Test
  void theCommandAsksWarnsOfHashedKeysAndNamesSnapshots() throws Exception {
    Admin admin = cluster.admin();
    Sidekey sidekey = cluster.sidekey();
    TableName name = cluster.uniqueName("hashed");
    sidekey.createTable(name, KeyLayout.hash().regions(2), "d");
    try (Table table = sidekey.table(name)) {
      table.put(Orders.order(3));
    }
    admin.snapshot("detach_with", name);

    assertThat(Command.answering("n\n", cluster, "detach", name).endedWith(1))
        .contains("layout hash", "[y/N]", "Nothing was changed");
    assertThat(admin.getDescriptor(name).hasCoprocessor(Catalog.COPROCESSOR)).isTrue();
    assertThat(Command.answering("y\n", cluster, "detach", name).endedWith(0))
        .contains("Snapshot detach_with still needs the jar");

    try (Table table = sidekey.table(name)) {
      assertThat(CITY.valueIn(table.get(new Get(Orders.key(3))))).isEqualTo("Lyon");
    }
    admin.snapshot("detach_without", name);
    // The command, given only a quorum, cannot read the snapshots; this client can.
    assertThat(Command.run(cluster, "detach", name, "--yes").endedWith(0))
        .contains("detach_with may need the jar", "detach_without may need the jar");
    assertThat(sidekey.detach(name))
        .isEqualTo(new Detachment(KeyLayout.hash(), List.of("detach_with"), List.of()));

    sidekey.createIndex(name, BY_CITY);
    assertThat(Orders.keys(Orders.drain(sidekey.query(name).where(CITY.eq("Lyon")).scan())))
        .containsExactly("r00003");
  }

  @Test
  void anInterruptedDetachIsFinishedByTheNext() throws Exception {
    Orders orders = Orders.create(cluster, 10, 20).fill(0, 30);
    TableDescriptor ordinary = orders.descriptor();
    cluster.sidekey().createIndex(orders.name(), BY_CITY);
    Thread first =
        Thread.ofPlatform().start(() -> Command.run(cluster, "detach", orders.name(), "--yes"));
    Await.until("the master has the change", () -> orders.descriptor().equals(ordinary));
    first.interrupt();
    first.join();
    cluster.sidekey().detach(orders.name());
    Await.until(
        "all regions are ordinary",
        () ->
            cluster.regions(orders.name()).stream()
                    .filter(region -> region.getTableDescriptor().equals(ordinary))
                    .count()
                == 3);
    assertThat(orders.scan()).hasSize(30).allMatch(row -> row.size() == 2);
  }

  @Test
  void aClientWithoutTheFilesDoubtsOnlySnapshotsFromBeforeTheAttachment() throws Exception {
    Orders orders = Orders.create(cluster).fill(0, 3);
    cluster.admin().snapshot("detach_before", orders.name());
    cluster.sidekey().createIndex(orders.name(), BY_CITY);
    cluster.admin().snapshot("detach_after", orders.name());

    assertThat(Command.run(cluster, "detach", orders.name(), "--yes").endedWith(0))
        .contains("detach_before may need the jar", "detach_after still needs the jar");
  }

  @Test
  void aTableIsDetachedWhileItsFirstRegionIsOffline() throws Exception {
    Orders orders = Orders.create(cluster, 10).fill(0, 30);
    TableDescriptor ordinary = orders.descriptor();
    cluster.sidekey().createIndex(orders.name(), BY_CITY);
    byte[] firstRegion = cluster.regions(orders.name()).getFirst().getRegionInfo().getRegionName();
    cluster.admin().unassign(firstRegion);

    cluster.sidekey().detach(orders.name());

    cluster.admin().assign(firstRegion);
    assertThat(orders.descriptor()).isEqualTo(ordinary);
    assertThat(orders.scan()).hasSize(30).allMatch(row -> row.size() == 2);
  }

  @Test
  void aTableIsDetachedWhileItsEndpointFails() throws Exception {
    Orders orders = Orders.create(cluster).fill(0, 30);
    cluster.sidekey().createIndex(orders.name(), BY_CITY);
    Shell.alter(orders, "'coprocessor' => '|%s|1000|'".formatted(EndpointFailure.class.getName()));
    assertThatThrownBy(orders.inLyon()::count).hasMessageContaining(EndpointFailure.MESSAGE);

    cluster.sidekey().detach(orders.name());

    assertThat(orders.descriptor().hasCoprocessor(Catalog.COPROCESSOR)).isFalse();
    assertThat(orders.descriptor().getColumnFamilyCount()).isOne();
    assertThat(orders.scan()).hasSize(30);
  }

  @Test
  void aDisabledTableKeepsItsOwnMinibatchSize() throws Exception {
    Orders orders =
        Orders.create(cluster, table -> table.setValue(Catalog.ROWS_PER_EDIT, "250")).fill(0, 3);
    TableDescriptor ordinary = orders.descriptor();
    cluster.sidekey().createIndex(orders.name(), BY_TAG);
    cluster.admin().disableTable(orders.name());
    cluster.sidekey().detach(orders.name());
    cluster.admin().enableTable(orders.name());
    assertThat(orders.descriptor()).isEqualTo(ordinary);
    assertThat(orders.scan()).hasSize(3);
  }

  @Test
  void aUsersOwnFamilyOfThatNameStays() throws Exception {
    Orders orders =
        Orders.create(
            cluster, table -> table.setColumnFamily(ColumnFamilyDescriptorBuilder.of("_i")));
    TableDescriptor ordinary = orders.descriptor();
    Shell.alter(orders, "{" + Shell.GUARD + "}, {" + Shell.WRITER + "}");
    cluster.sidekey().detach(orders.name());
    assertThat(orders.descriptor()).isEqualTo(ordinary);
  }
}
