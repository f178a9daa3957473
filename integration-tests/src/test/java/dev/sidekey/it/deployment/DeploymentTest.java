package dev.sidekey.it.deployment;

import static dev.sidekey.it.deployment.Deployment.WITHOUT_SIDEKEY;
import static dev.sidekey.it.deployment.Deployment.WITH_SIDEKEY;
import static dev.sidekey.it.deployment.Workload.BY_CITY;
import static dev.sidekey.it.deployment.Workload.CITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.sidekey.cli.doctor.Check;
import dev.sidekey.cli.doctor.Doctor;
import dev.sidekey.cli.doctor.Finding;
import dev.sidekey.client.Query;
import dev.sidekey.client.Sidekey;
import dev.sidekey.it.ChildJvm;
import dev.sidekey.it.Crowd;
import dev.sidekey.it.Rows;
import dev.sidekey.it.Step;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.wire.Protocol;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.VersionInfo;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The procedures of docs/operations.md, on separate processes with the built jar. Each test can run
 * alone; their order spares restarts, and leaves the uninstall for last.
 */
@Tag("deployment")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DeploymentTest {
  private static final TableName TABLE = TableName.valueOf("orders");

  private Deployment deployment;
  private Sidekey sidekey;

  @BeforeAll
  void deploy() throws Exception {
    deployment = new Deployment();
    deployment.start();
    sidekey = Sidekey.on(deployment.connection());
  }

  @AfterEach
  void dropTable() throws IOException {
    deployment.assertAllAlive();
    if (deployment.admin().tableExists(TABLE)) {
      deployment.admin().disableTable(TABLE);
      deployment.admin().deleteTable(TABLE);
    }
  }

  @AfterAll
  void end() throws Exception {
    deployment.close();
  }

  @Test
  @Order(1)
  void anIndexIsRefusedUntilEveryServerHasTheJar() throws Exception {
    Daemon bare = deployment.second;
    deployment.ensure(bare, WITHOUT_SIDEKEY);
    TableDescriptor ordinary = ordinaryTable();
    String lacks = bare.address() + " lacks Sidekey's jar";

    // A server with no region is asked in another way than one that has some.
    for (Step arrange :
        List.<Step>of(
            () -> deployment.drain(bare, deployment.first),
            () -> deployment.place(TABLE, deployment.first, bare))) {
      arrange.run();
      assertThatThrownBy(() -> sidekey.createIndex(TABLE, BY_CITY))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining(lacks)
          .hasMessageNotContaining(deployment.first.address());
    }
    assertThat(jarFaults()).singleElement().asString().contains(lacks);
    assertThat(deployment.admin().getDescriptor(TABLE)).isEqualTo(ordinary);
    deployment.assertAllAlive();

    deployment.restart(bare, WITH_SIDEKEY);
    deployment.place(TABLE, deployment.first, bare);
    assertThat(jarFaults()).isEmpty();
    sidekey.createIndex(TABLE, BY_CITY);
    assertThat(sidekey.query(TABLE).where(CITY.eq("Lyon")).count()).isEqualTo(2);
  }

  @Test
  @Order(2)
  void killingAServerUnderLoadLosesNoAcknowledgedWrite() throws Exception {
    Workload workload = indexedTable();

    try (var crowd = new Crowd()) {
      workload.runIn(crowd);
      workload.awaitProgress();
      // Families flush apart, so recovery finds some data in files and its entries in the log.
      deployment.admin().flush(TABLE, CITY.familyBytes());
      workload.awaitProgress();
      deployment.killAndReplace(deployment.second);
      workload.awaitProgress();
    }

    workload.assertTableHasEveryWrite();
    workload.assertIndexHasEveryWrite();
  }

  @Test
  @Order(3)
  void aRollingRestartFailsNoQueryAndRebuildsNothing() throws Exception {
    Workload workload = indexedTable();

    try (var crowd = new Crowd()) {
      workload.runIn(crowd);
      for (Daemon daemon : deployment.daemons()) {
        workload.awaitProgress();
        deployment.restart(daemon, WITH_SIDEKEY);
      }
      workload.awaitProgress();
    }

    workload.assertTableHasEveryWrite();
    workload.assertIndexHasEveryWrite();
  }

  @ParameterizedTest
  @MethodSource("clientClasspaths")
  @Order(4)
  void anApplicationCompilesAndRuns(List<Path> jars, @TempDir Path classes) throws Exception {
    deployment.ensure(deployment.second, WITH_SIDEKEY);
    Java17.compileClass(Application.class, jars, classes);

    ChildJvm application =
        ChildJvm.start(
            deployment.java,
            Stream.concat(Stream.of(classes, deployment.directory), jars.stream()).toList(),
            Map.of(),
            classes.resolve("output"),
            Application.class.getName(),
            TABLE.getNameAsString());

    assertThat(application.output())
        .filteredOn(line -> line.startsWith("> "))
        .containsExactly(
            "> third: order4", "> sum: 20", "> async: 5", "> consistent: true", "> suggests: true");
  }

  @Test
  @Order(5)
  void aServerOfAnotherProtocolSaysSoAndStillIndexesWrites() throws Exception {
    deployment.ensure(deployment.second, WITH_SIDEKEY);
    ordinaryTable();
    sidekey.createIndex(TABLE, BY_CITY);
    Daemon newer = deployment.second;
    deployment.restart(newer, List.of(Jars.newerServer(deployment.directory)));
    deployment.place(TABLE, newer);
    Query lyon = sidekey.query(TABLE).where(CITY.eq("Lyon"));

    assertThatThrownBy(lyon::count)
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll(
            "client speaks version " + Protocol.VERSION,
            "server version " + (Protocol.VERSION + 1));
    assertThatThrownBy(() -> sidekey.createIndex(TABLE, Index.named("more").on(Workload.NUMBER)))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("protocol");
    assertThat(jarFaults())
        .hasSize(2)
        .first()
        .asString()
        .contains(newer.address(), "protocol " + (Protocol.VERSION + 1));

    putInLyon("b", "y");
    deployment.place(TABLE, deployment.first);
    assertThat(lyon.count()).isEqualTo(4);
  }

  @Test
  @Order(6)
  void aServerThatDoesNotLinkRefusesAttachmentAndAllowsDetach() throws Exception {
    Daemon unlinkable = deployment.second;
    deployment.ensure(unlinkable, WITH_SIDEKEY);
    TableDescriptor ordinary = ordinaryTable();
    sidekey.createIndex(TABLE, BY_CITY);
    deployment.restart(
        unlinkable, List.of(Jars.createUnlinkableServer(deployment.directory, "getStore")));
    deployment.place(TABLE, unlinkable);
    String[] expectedParts = {"HBase " + VersionInfo.getVersion(), "HRegion.getStoreAbsent("};

    putInLyon("b");
    assertThatThrownBy(sidekey.query(TABLE).where(CITY.eq("Lyon"))::count)
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll(expectedParts);
    sidekey.detach(TABLE);

    putInLyon("y");
    assertThat(Rows.keys(Rows.scan(deployment.connection().getTable(TABLE), new Scan())))
        .containsExactly("a", "b", "y", "z");
    TableName other = TableName.valueOf("other");
    // A server with no region is asked in another way than one that has some.
    for (Step arrange :
        List.<Step>of(
            () -> deployment.place(TABLE, unlinkable),
            () -> deployment.drain(unlinkable, deployment.first))) {
      arrange.run();
      for (Step attach :
          List.<Step>of(
              () -> sidekey.createIndex(TABLE, BY_CITY),
              () -> sidekey.declareColumns(TABLE, List.of(CITY)),
              () -> sidekey.createTable(other, KeyLayout.plain(), "d"))) {
        assertThatThrownBy(attach::run)
            .isInstanceOf(RefusedException.class)
            .hasMessageContaining(unlinkable.address())
            .hasMessageContainingAll(expectedParts)
            .hasMessageNotContaining(deployment.first.address());
      }
      assertThat(jarFaults())
          .singleElement()
          .asString()
          .contains(unlinkable.address())
          .contains(expectedParts);
    }
    assertThat(deployment.admin().getDescriptor(TABLE)).isEqualTo(ordinary);
    assertThat(deployment.admin().tableExists(other)).isFalse();
  }

  @Test
  @Order(7)
  void onceDetachedATableIsServedAndSplitWithNoJarAnywhere() throws Exception {
    deployment.ensure(deployment.second, WITH_SIDEKEY);
    Admin admin = deployment.admin();
    TableDescriptor ordinary = ordinaryTable();
    sidekey.createIndex(TABLE, BY_CITY);
    deployment.place(TABLE, deployment.first, deployment.second);
    putInLyon("b", "y");

    sidekey.detach(TABLE);
    for (Daemon daemon : deployment.daemons()) {
      deployment.restart(daemon, WITHOUT_SIDEKEY);
    }

    assertThat(admin.getDescriptor(TABLE)).isEqualTo(ordinary);
    putInLyon("c");
    admin
        .splitRegionAsync(admin.getRegions(TABLE).getFirst().getRegionName(), Bytes.toBytes("b"))
        .get();
    assertThat(Rows.keys(Rows.scan(deployment.connection().getTable(TABLE), new Scan())))
        .containsExactly("a", "b", "c", "y", "z");
    assertThat(jarFaults()).hasSize(3).anyMatch(fault -> fault.contains("master"));
  }

  static Stream<Arguments> clientClasspaths() throws IOException {
    List<Path> plain = List.of(Jars.CLIENT, Jars.PROTOCOL);
    List<Path> shaded = List.of(Jars.SHADED_CLIENT, Jars.PROTOCOL);
    return Stream.of(
        argumentSet("beside hbase-client", all(List.of(plain, Jars.hbase()))),
        argumentSet(
            "beside hbase-client, Guava 11 and protobuf 4",
            all(List.of(Jars.OTHER_VERSIONS, plain, Jars.hbase()))),
        argumentSet(
            "beside hbase-shaded-client, Guava 11 and protobuf 4",
            all(List.of(Jars.OTHER_VERSIONS, shaded, Jars.hbaseShadedClient()))));
  }

  private static List<Path> all(List<List<Path>> parts) {
    return parts.stream().flatMap(List::stream).toList();
  }

  /** Two regions, with a row in each. */
  private TableDescriptor ordinaryTable() throws IOException {
    deployment
        .admin()
        .createTable(
            TableDescriptorBuilder.newBuilder(TABLE)
                .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"))
                .build(),
            new byte[][] {Bytes.toBytes("m")});
    putInLyon("a", "z");
    return deployment.admin().getDescriptor(TABLE);
  }

  private void putInLyon(String... keys) throws IOException {
    try (var table = deployment.connection().getTable(TABLE)) {
      table.put(
          Stream.of(keys).map(key -> CITY.addTo(new Put(Bytes.toBytes(key)), "Lyon")).toList());
    }
  }

  private List<String> jarFaults() throws IOException {
    return new Doctor(null)
        .examine(deployment.connection()).stream()
            .filter(finding -> finding.check() == Check.JAR)
            .filter(finding -> finding.severity() == Finding.Severity.FAULT)
            .map(Finding::cause)
            .toList();
  }

  /** Half of it is on each server. */
  private Workload indexedTable() throws Exception {
    deployment.ensure(deployment.second, WITH_SIDEKEY);
    var workload = new Workload(sidekey, TABLE);
    deployment.place(TABLE, deployment.first, deployment.second);
    return workload;
  }
}
