package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Expectation.findsNothing;
import static dev.sidekey.it.faults.Fixtures.BY_AB;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.BY_N;
import static dev.sidekey.it.faults.Fixtures.BY_V;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.N;
import static dev.sidekey.it.faults.Fixtures.V;
import static dev.sidekey.it.faults.Fixtures.keys;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.Query;
import dev.sidekey.client.Sidekey;
import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Crowd;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.RefusedException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Indexes that are dropped, created again, created at once, or cannot be created. */
@ClusterTest
record DefinitionsTest(Cluster cluster) {
  @Test
  void dropAndCreateAgainUnderTheSameName() throws Exception {
    Subject table = Subject.create(cluster, Index.named("i").on(C.column()));
    Sidekey earlier = Sidekey.on(cluster.connection());
    Query throughI = earlier.query(table.name()).useIndex("i");
    table.write(put("r1", C, "A"), put("r1", V, "Z"));
    assertThat(C.eq("A").count(throughI)).isOne();
    try (Crowd crowd = new Crowd()) {
      crowd.repeat("writer", () -> table.write(put("r2", C, "B"), put("r2", V, "Y")));
      cluster.sidekey().dropIndex(table.name(), "i");
      cluster.sidekey().createIndex(table.name(), Index.named("i").on(V.column()));
      table.split("r2");
    }
    table.expectAlways(finds(V.eq("Z"), "r1"), finds(V.eq("Y"), "r2"), findsNothing(V.eq("A")));
    assertThat(V.eq("Z").count(throughI)).isOne();
    assertThatThrownBy(() -> C.eq("A").count(throughI)).isInstanceOf(RefusedException.class);
  }

  @Test
  void aDroppedIndexGivesBackItsSpaceUnasked() throws Exception {
    Subject table = Subject.create(cluster, BY_C, BY_N);
    Random random = new Random(1);
    table.batch(keys(0, 20_000).stream().map(row -> put(row, N, random.nextLong())).toList());
    table.write(put("r", C, "A"));
    cluster.majorCompact(table.name());
    long before = indexBytes(table);
    cluster.sidekey().dropIndex(table.name(), BY_N.name());
    Await.until("the space is reclaimed", () -> indexBytes(table) < before / 10);
    table.expectAlways(finds(C.eq("A"), "r"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void clientsChangeIndexesAtOnce(boolean attached) throws Exception {
    Subject table = attached ? Subject.create(cluster, BY_AB) : Subject.plain(cluster, _ -> {});
    table.write(put("r", C, "A"), put("r", N, 1L), put("r", V, "B"));
    List<Index> created = List.of(BY_C, BY_N, BY_V);
    try (Crowd crowd = new Crowd()) {
      for (Index index : created) {
        crowd.once(
            index.name(), () -> Sidekey.on(cluster.connection()).createIndex(table.name(), index));
      }
      if (attached) {
        cluster.sidekey().dropIndex(table.name(), BY_AB.name());
      }
    }
    assertThat(cluster.sidekey().indexes(table.name())).isEqualTo(created);
    table.expectAlways(finds(C.eq("A"), "r"), finds(N.eq(1L), "r"), finds(V.eq("B"), "r"));
  }

  @Test
  void familiesThatCannotBeIndexedAreRefusedWithTheReason() throws Exception {
    Subject table =
        Subject.plain(
            cluster,
            settings ->
                settings
                    .modifyColumnFamily(Subject.family("d").setMobEnabled(true).build())
                    .modifyColumnFamily(Subject.family("v").setNewVersionBehavior(true).build()));
    TableDescriptor before = cluster.admin().getDescriptor(table.name());
    Map.of(BY_C, "MOB", BY_V, "NEW_VERSION_BEHAVIOR")
        .forEach((index, reason) ->
            assertThatThrownBy(() -> cluster.sidekey().createIndex(table.name(), index))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(reason));
    assertThat(cluster.admin().getDescriptor(table.name())).isEqualTo(before);
  }

  @Test
  void anIndexStopsAnsweringWhileItsFamilyIsUnsuitable() throws Exception {
    Subject table = Subject.create(cluster, BY_V);
    table.write(put("r", V, "A"));
    ColumnFamilyDescriptorBuilder family = Subject.family("v").setMaxVersions(3);
    cluster.admin().modifyColumnFamily(table.name(), family.setNewVersionBehavior(true).build());
    table.write(put("r", V, "B"));
    assertThatThrownBy(() -> V.eq("A").count(table.query())).isInstanceOf(RefusedException.class);
    cluster.admin().modifyColumnFamily(table.name(), family.setNewVersionBehavior(false).build());
    table.expectAlways(findsNothing(V.eq("A")), finds(V.eq("B"), "r"));
  }

  private long indexBytes(Subject table) throws IOException {
    return cluster.sidekey().status(table.name()).getFirst().indexBytes();
  }
}
