package dev.sidekey.it.operations;

import static dev.sidekey.it.operations.Orders.AMOUNT;
import static dev.sidekey.it.operations.Orders.BY_CITY;
import static dev.sidekey.it.operations.Orders.CITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.IndexPlan;
import dev.sidekey.client.RegionStatus;
import dev.sidekey.client.Sidekey;
import dev.sidekey.client.TypeCheck;
import dev.sidekey.client.Verification;
import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.RefusedException;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.junit.jupiter.api.Test;

/** What comes before a build, and how an operator steers one. */
@ClusterTest
record CreateIndexTest(Cluster cluster) {
  private static final Column<String> AMOUNT_AS_TEXT = Column.text("d:amount");

  @Test
  void aTypeThatMostValuesDoNotFitIsRefused() throws Exception {
    // Only the first region, a third of the table, has binary numbers.
    Orders orders = Orders.create(cluster, 50, 100).fill(0, 50);
    orders.fill(
        50,
        150,
        number -> CITY.addTo(AMOUNT_AS_TEXT.addTo(Orders.order(number), number + ".5"), "Bern"));
    TableDescriptor before = orders.descriptor();
    Index index = Index.named("i").on(AMOUNT);

    assertThatThrownBy(() -> cluster.sidekey().createIndex(orders.name(), index))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll(
            "100 of 150 sampled values of d:amount are not int64", ".5'", "fit number-text");
    assertThat(Command.run(cluster, "index", "create", orders.name(), "i", AMOUNT).endedWith(1))
        .contains("--skip-type-check");
    Index partial = index.where(CITY.eq("Lyon"));
    assertThat(cluster.sidekey().planIndex(orders.name(), partial, TypeCheck.SAMPLE).samples())
        .containsExactly(
            new IndexPlan.Sample(AMOUNT, 17, 17), new IndexPlan.Sample(CITY, 150, 150));
    assertThat(orders.descriptor()).isEqualTo(before);

    Command.run(cluster, "index", "create", orders.name(), "i", AMOUNT, "--skip-type-check")
        .endedWith(0);
    assertThat(cluster.sidekey().verify(orders.name(), "i").count(Verification.Kind.UNDECODABLE))
        .isEqualTo(100);
  }

  @Test
  void aDryRunSaysWhatWouldHappenAndChangesNothing() throws Exception {
    Orders orders = Orders.create(cluster, 10).fill(0, 20);
    TableDescriptor before = orders.descriptor();
    Object[] dryRun = {"index", "create", orders.name(), "i", CITY, "d:amuont:int64", "--dry-run"};
    assertThat(Command.run(cluster, dryRun).endedWith(0))
        .contains(
            "d:city:text fits 20 of 20",
            "no value of d:amuont",
            "Would attach",
            "2 regions would reopen twice");
    assertThat(orders.descriptor()).isEqualTo(before);

    cluster.sidekey().createIndex(orders.name(), BY_CITY);
    assertThat(Command.run(cluster, dryRun).endedWith(0))
        .contains("2 regions would reopen once")
        .doesNotContain("Would attach");
    assertThat(cluster.sidekey().status(orders.name(), true))
        .map(RegionStatus::rows)
        .containsExactly(10L, 10L);
  }

  @Test
  void aBuildIsSlowedPausedAndResumed() throws Exception {
    Sidekey sidekey = cluster.sidekey();
    Orders orders = Orders.create(cluster).fill(0, 3000);
    Command.run(cluster, "index", "rate", orders.name(), 0).endedWith(2);
    Command.run(cluster, "index", "rate", orders.name(), 20).endedWith(0);
    assertThat(orders.descriptor().getCoprocessorDescriptors()).isEmpty();
    sidekey.startIndex(orders.name(), BY_CITY);
    Await.until("the build has begun", () -> state(orders).rowsBuilt() > 0);

    Command.run(cluster, "index", "pause", orders.name()).endedWith(0);
    RegionStatus.IndexState paused = state(orders);
    assertThat(paused.paused()).isTrue();
    sidekey.setBuildRate(orders.name(), 100_000);
    assertThatThrownBy(() -> sidekey.awaitIndex(orders.name(), "by_city", _ -> {}))
        .isInstanceOfSatisfying(
            RefusedException.class,
            refusal -> assertThat(refusal.reason()).isEqualTo(RefusedException.Reason.BUILDING))
        .hasMessageContaining("sidekey index resume");
    orders.fill(3000, 3010).assertIndexAgreesWithScan();
    assertThat(Command.run(cluster, "index", "list", orders.name()).endedWith(0))
        .contains("paused");
    assertThat(Command.run(cluster, "status", orders.name()).endedWith(0)).contains("paused");
    assertThat(state(orders)).isEqualTo(paused);

    Command.run(cluster, "index", "resume", orders.name()).endedWith(0);
    cluster.awaitIndexes(orders.name());
    orders.assertIndexAgreesWithScan();
  }

  @Test
  void theTablesLimitsOnIndexesHold() throws Exception {
    Sidekey sidekey = cluster.sidekey();
    Orders orders =
        Orders.create(
            cluster,
            table ->
                table
                    .setValue("sidekey.max.indexes", "1")
                    .setValue("sidekey.max.index.columns", "1"));
    assertThatThrownBy(() -> sidekey.createIndex(orders.name(), Index.named("i").on(CITY, AMOUNT)))
        .hasMessage("The index has 2 columns, and sidekey.max.index.columns allows 1");
    sidekey.createIndex(orders.name(), BY_CITY);
    assertThatThrownBy(() -> sidekey.createIndex(orders.name(), Index.named("i").on(AMOUNT)))
        .hasMessage("The table would have 2 indexes, and sidekey.max.indexes allows 1");
    assertThat(sidekey.indexes(orders.name())).isEqualTo(List.of(BY_CITY));
  }

  private RegionStatus.IndexState state(Orders orders) throws IOException {
    return cluster.sidekey().status(orders.name()).getFirst().indexes().getFirst();
  }
}
