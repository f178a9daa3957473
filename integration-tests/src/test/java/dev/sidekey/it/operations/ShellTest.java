package dev.sidekey.it.operations;

import static dev.sidekey.it.operations.Orders.AMOUNT;
import static dev.sidekey.it.operations.Orders.BY_CITY;
import static dev.sidekey.it.operations.Orders.CITY;
import static dev.sidekey.it.operations.Shell.FAMILY;
import static dev.sidekey.it.operations.Shell.GUARD;
import static dev.sidekey.it.operations.Shell.WRITER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.client.Sidekey;
import dev.sidekey.client.admin.Attachment;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.RefusedException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Sidekey enabled by table attribute, rightly and wrongly. */
@ClusterTest
record ShellTest(Cluster cluster) {
  private static final String INDEX = value("sidekey.index.by_city", "d:city:text");

  @Test
  void theManualsCommandsWork() throws Exception {
    Sidekey sidekey = cluster.sidekey();
    Orders orders = Orders.create(cluster, 100).fill(0, 200);
    TableDescriptor ordinary = orders.descriptor();
    List<String> commands = Shell.documented();
    assertThat(commands).hasSize(3);

    Shell.alter(orders, commands.get(0));
    orders.fill(200, 300).assertIndexAgreesWithScan();
    cluster.awaitIndexes(orders.name());
    assertThat(sidekey.problems(orders.name())).isEmpty();
    assertThat(orders.descriptor().getColumnFamilies())
        .isEqualTo(Attachment.attach(ordinary).build().getColumnFamilies());

    // Nothing is built again when the regions reopen or split, and Java's edits mix with the
    // shell's.
    sidekey.pauseBuilds(orders.name());
    Shell.alter(orders, commands.get(1));
    cluster.split(orders.name(), Orders.key(200));
    assertThat(sidekey.status(orders.name())).allMatch(region -> region.hasBuilt("by_city"));
    orders.assertIndexAgreesWithScan();
    assertThat(sidekey.indexes(orders.name()))
        .containsExactly(
            Index.named("by_city").on(CITY, AMOUNT.desc()),
            Index.named("open").on(AMOUNT).include(CITY).where(Column.text("d:status").eq("open")));

    Shell.alter(orders, commands.get(2));
    assertThat(sidekey.indexes(orders.name())).map(Index::name).containsExactly("by_city");
    sidekey.detach(orders.name());
    assertThat(orders.descriptor()).isEqualTo(ordinary);
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        arguments(
            "family:qualifier:type",
            "by_city is broken",
            List.of(FAMILY, GUARD, WRITER, value("sidekey.index.by_city", "city"))),
        arguments(
            "no data family 'x'",
            "by_city is broken",
            List.of(
                FAMILY, GUARD, WRITER, value("sidekey.index.by_city", "d:city:text, x:y:text"))),
        arguments("lacks the family _i", "lacks the family _i", List.of(GUARD, WRITER, INDEX)),
        arguments(
            "must have no TTL",
            "must have no TTL",
            List.of(FAMILY + ", TTL => 60", GUARD, WRITER, INDEX)),
        arguments("SidekeyGuard with priority 1", "SidekeyGuard", List.of(FAMILY, WRITER, INDEX)),
        arguments(
            "SidekeyCoprocessor with priority",
            "SidekeyCoprocessor",
            List.of(FAMILY, GUARD, WRITER.replace("2147483646", ""), INDEX)),
        arguments(
            "Unknown key layout 'hsah'",
            "Unknown key layout",
            List.of(FAMILY, GUARD, WRITER, INDEX, value("sidekey.layout", "hsah"))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("mistakes")
  void aMistakeIsToldAndHarmsNothing(String cause, String toQueries, List<String> attributes)
      throws Exception {
    Orders orders = Orders.create(cluster).fill(0, 10);
    Shell.alter(orders, hashes(attributes));
    assertThat(orders.fill(10, 20).scan()).hasSize(20).allMatch(row -> row.size() == 2);
    assertThatThrownBy(() -> orders.inLyon().count())
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(toQueries);
    assertThat(Command.run(cluster, "index", "list", orders.name()).endedWith(1)).contains(cause);
    assertThat(Command.run(cluster, "status", orders.name()).endedWith(1)).contains(cause);
  }

  @Test
  void aBadSettingIsToldAndLeavesItsDefault() throws Exception {
    Orders orders = Orders.create(cluster).fill(0, 10);
    String settings =
        "METADATA => {'sidekey.build.rows.per.second' => 'fast', 'sidekey.split.policy' => 'Typo', 'SPLIT_POLICY' => '%s'}"
            .formatted(Catalog.SPLIT_POLICY);
    Shell.alter(orders, hashes(List.of(FAMILY, GUARD, WRITER, INDEX, settings)));
    cluster.awaitIndexes(orders.name());
    orders.fill(10, 20).assertIndexAgreesWithScan();
    assertThat(Command.run(cluster, "index", "list", orders.name()).endedWith(1))
        .contains("ready", "sidekey.build.rows.per.second must be a whole number");
  }

  @Test
  void writesWhileAnAttributeWasWrongAreFoundOnceItIsRight() throws Exception {
    Orders orders = Orders.create(cluster).fill(0, 10);
    cluster.sidekey().createIndex(orders.name(), BY_CITY);
    Shell.alter(orders, value("sidekey.index.by_city", "d:city"));
    orders.fill(10, 20);
    Shell.alter(orders, INDEX);
    orders.assertIndexAgreesWithScan();
    cluster.awaitIndexes(orders.name());

    Shell.alter(orders, "METHOD => 'table_att_unset', NAME => 'coprocessor$1'");
    orders.fill(20, 30);
    // Creating an index adds whatever the attachment lacks.
    cluster.sidekey().createIndex(orders.name(), Index.named("by_amount").on(AMOUNT));
    assertThat(cluster.sidekey().problems(orders.name())).isEmpty();
    orders.assertIndexAgreesWithScan();
  }

  @Test
  void aUsersOwnFamilyOfThatNameStaysTheirs() throws Exception {
    Orders orders =
        Orders.create(
            cluster, table -> table.setColumnFamily(ColumnFamilyDescriptorBuilder.of("_i")));
    Shell.alter(orders, hashes(List.of(GUARD, WRITER, INDEX)));
    orders.fill(0, 10, number -> Column.text("_i:own").addTo(Orders.order(number), "data"));
    assertThat(orders.scan()).hasSize(10).allMatch(row -> row.size() == 3);
    assertThatThrownBy(() -> orders.inLyon().count()).hasMessageContaining("sidekey.entries");
  }

  private static String value(String key, String text) {
    return "METADATA => {'%s' => '%s'}".formatted(key, text);
  }

  private static String hashes(List<String> attributes) {
    return "{" + String.join("}, {", attributes) + "}";
  }
}
