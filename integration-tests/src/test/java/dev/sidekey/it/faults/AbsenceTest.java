package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Setting;
import dev.sidekey.client.RegionStatus;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import java.util.List;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes that a region took while Sidekey was away. Builds are paused, so that a rebuild shows. */
@ClusterTest
record AbsenceTest(Cluster cluster) {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theSameAttributePastedBackTrustsNoOldEntry(boolean splitsMeanwhile) throws Exception {
    Subject table = filled();
    TableDescriptor attached = cluster.admin().getDescriptor(table.name());

    table.alter(without -> without.removeCoprocessor(Catalog.COPROCESSOR));
    table.write(put("a", C, "B"), put("z", C, "B"));
    if (splitsMeanwhile) {
      table.split("m");
    }
    cluster.admin().modifyTable(attached);

    assertThat(table.states()).isNotEmpty().noneMatch(RegionStatus.IndexState::built);
    table.expectNow(finds(C.eq("A"), "b"), finds(C.eq("B"), "a", "z"));
    table.alter(settings -> settings.removeValue(Setting.BUILD_PAUSED.key()));
    table.expectAlways(finds(C.eq("A"), "b"), finds(C.eq("B"), "a", "z"));
  }

  @Test
  void openingsWithSidekeyRebuildNothing() throws Exception {
    Subject table = filled();

    cluster.admin().disableTable(table.name());
    cluster.admin().enableTable(table.name());
    table.split("m");
    cluster.move(table.regionOf("z").getRegionInfo());

    assertThat(table.states()).hasSize(2).allMatch(RegionStatus.IndexState::built);
    table.expectAlways(finds(C.eq("A"), "a", "b", "z"));
  }

  private Subject filled() throws Exception {
    Subject table =
        Subject.create(
            cluster, settings -> settings.setValue(Setting.BUILD_PAUSED.key(), "true"), BY_C);
    table.fill(List.of("a", "b", "z"), C, "A");
    return table;
  }
}
