package dev.sidekey.it.operations;

import static dev.sidekey.it.operations.Orders.BY_CITY;
import static dev.sidekey.it.operations.Orders.CITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.ServerJar;
import dev.sidekey.client.Sidekey;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Step;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.wire.JarReport;
import dev.sidekey.wire.Protocol;
import java.util.List;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionInfoBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.junit.jupiter.api.Test;

/** These servers share one classpath. Those that lack the jar are in the deployment's tests. */
@ClusterTest
record JarCheckTest(Cluster cluster) {
  @Test
  void everyServerAnswersEvenWithNoRegion() throws Exception {
    ServerName full = cluster.serverOf(RegionInfoBuilder.FIRST_META_REGIONINFO);
    ServerName empty =
        cluster.admin().getRegionServers().stream()
            .filter(server -> !server.equals(full))
            .findFirst()
            .orElseThrow();
    for (RegionInfo region : cluster.admin().getRegions(empty)) {
      cluster.move(region);
    }
    var version = new ServerJar.Version(JarReport.own().release(), Protocol.VERSION);
    assertThat(cluster.sidekey().servers())
        .containsExactlyInAnyOrder(
            new ServerJar(cluster.admin().getMaster(), true, ServerJar.State.INSTALLED, null, null),
            new ServerJar(full, false, ServerJar.State.INSTALLED, version, null),
            new ServerJar(empty, false, ServerJar.State.INSTALLED, null, null));
  }

  @Test
  void nothingIsAttachedWhileAServerCannotBeChecked() throws Exception {
    Sidekey sidekey = cluster.sidekey();
    Orders orders = Orders.create(cluster);
    TableDescriptor before = orders.descriptor();
    TableName other = cluster.uniqueName("other");
    try (SilentServer silent = new SilentServer(cluster)) {
      for (Step attach :
          List.<Step>of(
              () -> sidekey.createIndex(orders.name(), BY_CITY),
              () -> sidekey.declareColumns(orders.name(), List.of(CITY)),
              () -> sidekey.createTable(other, KeyLayout.plain(), "d"))) {
        assertThatThrownBy(attach::run)
            .isInstanceOf(RefusedException.class)
            .hasMessageContaining(silent.name.getAddress() + " cannot be checked");
      }
    }
    assertThat(orders.descriptor()).isEqualTo(before);
    assertThat(cluster.admin().tableExists(other)).isFalse();
  }
}
