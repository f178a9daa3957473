package dev.sidekey.it.operations;

import static dev.sidekey.it.operations.Orders.BY_CITY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.cli.doctor.Check;
import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Crowd;
import dev.sidekey.schema.Column;
import java.io.IOException;
import java.io.Writer;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.SafeModeAction;
import org.apache.hadoop.hbase.MetaTableAccessor;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.TableState;
import org.apache.hadoop.hbase.master.HMaster;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;
import org.apache.hadoop.hbase.zookeeper.ZKUtil;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Makes each check fire. A missing or mismatched jar and denied permissions need other clusters.
 */
@ClusterTest
record DoctorTest(Cluster cluster) {
  @Test
  void aHealthyClusterPassesEveryCheck(@TempDir Path conf) throws Exception {
    Orders orders = Orders.create(cluster, 50, 100, 150).fill(0, 200);
    cluster.sidekey().createIndex(orders.name(), BY_CITY);
    Command doctor = doctor(conf, storage(hdfs() + "/hbase", hdfs()), orders.name());
    doctor.endedWith(0);
    assertThat(doctor.out().lines().map(line -> line.replaceAll(" +", " ")))
        .containsExactlyElementsOf(
            Stream.of(Check.values()).map(check -> "ok " + check.label()).toList());
  }

  @Test
  void zooKeeperIsUnreachable() throws Exception {
    try (Socket port = SilentServer.closedPort()) {
      String quorum = "127.0.0.1:" + port.getLocalPort();
      String report = Command.with("", Map.of(), "doctor", "--zk", quorum).endedWith(1);
      assertFound(report, "FAULT zookeeper", "does not answer at " + quorum, "Start it");
      assertThat(report).doesNotContain("ok ");
    }
  }

  @Test
  void oneZooKeeperServerIsDown(@TempDir Path conf) throws Exception {
    try (Socket port = SilentServer.closedPort()) {
      String down = "127.0.0.1:" + port.getLocalPort();
      Map<String, String> site =
          Map.of(
              "hbase.zookeeper.quorum",
              down + "," + Command.quorum(cluster),
              "zookeeper.znode.parent",
              "/none",
              "hbase.rootdir",
              conf.toUri().toString(),
              "fs.defaultFS",
              hdfs());
      String report = doctor(conf, site).endedWith(1);
      assertFound(report, "warning zookeeper", down + " does not answer", "Start it");
      assertFound(report, "warning rootdir", "another file system", "make them agree");
    }
  }

  @Test
  void noMasterIsUpAndHdfsIsInSafeMode(@TempDir Path conf, @TempDir Path disk) throws Exception {
    ZKUtil.createWithParents(cluster.utility().getZooKeeperWatcher(), "/stopped");
    // A NameNode of its own, since safe mode could abort the shared servers.
    try (MiniDFSCluster hdfs =
        new MiniDFSCluster.Builder(new Configuration(), disk.toFile()).numDataNodes(0).build()) {
      hdfs.getFileSystem().setSafeMode(SafeModeAction.ENTER);
      String uri = hdfs.getURI().toString();
      Map<String, String> site =
          Map.of(
              "hbase.rootdir", "/hbase", "fs.defaultFS", uri, "zookeeper.znode.parent", "/stopped");
      String report = doctor(conf, site).endedWith(1);
      assertFound(report, "FAULT hdfs", "is in safe mode", "-safemode leave");
      assertFound(report, "FAULT master", "No master is running", "Start the master");
    } finally {
      ZKUtil.deleteNode(cluster.utility().getZooKeeperWatcher(), "/stopped");
    }
  }

  @Test
  void theMasterIsStillStarting() throws Exception {
    HMaster master = cluster.utility().getMiniHBaseCluster().getMaster();
    master.setInitialized(false);
    try {
      String report = Command.run(cluster, "doctor").endedWith(1);
      assertFound(report, "FAULT master", "initializing", "master's log");
    } finally {
      master.setInitialized(true);
    }
  }

  @Test
  void theRootDirectoryDisagreesWithTheDefaultFileSystem(@TempDir Path conf) throws Exception {
    try (Socket port = SilentServer.closedPort()) {
      String wrong = "hdfs://localhost:" + port.getLocalPort() + "/hbase";
      Map<String, String> site =
          Map.of("hbase.rootdir", wrong, "fs.defaultFS", hdfs(), "zookeeper.znode.parent", "/none");
      String report = doctor(conf, site).endedWith(1);
      assertFound(report, "FAULT rootdir", "another port", "start with " + hdfs());
      assertFound(report, "FAULT hdfs", "does not answer", "NameNode");
      assertFound(report, "FAULT master", "no node /none", "zookeeper.znode.parent");
    }
    Map<String, String> local =
        Map.of(
            "hbase.rootdir",
            conf.toUri().toString(),
            "fs.defaultFS",
            hdfs(),
            "hbase.cluster.distributed",
            "true",
            "zookeeper.znode.parent",
            "/none");
    assertFound(doctor(conf, local).endedWith(1), "FAULT rootdir", "its own disk", "shared");
  }

  @Test
  void aServersClockIsAheadAndAnotherServerIsSilent() throws Exception {
    TableName table = Orders.create(cluster).name();
    var server = cluster.utility().getMiniHBaseCluster().getLiveRegionServerThreads().getFirst();
    // Its main thread makes its reports.
    EnvironmentEdgeManager.injectEdge(
        () -> System.currentTimeMillis() + (Thread.currentThread().equals(server) ? 6000 : 0));
    try (SilentServer silent = new SilentServer(cluster)) {
      String report = Command.run(cluster, "doctor", table).endedWith(1);
      String name = server.getRegionServer().getServerName().getAddress().toString();
      assertFound(report, "FAULT clocks", name, "NTP");
      assertThat(report).containsPattern(name + " is [567] s ahead");
      assertFound(report, "FAULT jar", silent.name.getAddress() + " cannot be checked", "runs");
    } finally {
      EnvironmentEdgeManager.reset();
    }
    // With its clock set back, it is silent for a while, which other tests must not meet.
    ServerName skewed = server.getRegionServer().getServerName();
    Await.until(
        "the server reports again",
        () -> {
          long reported =
              cluster
                  .admin()
                  .getClusterMetrics()
                  .getLiveServerMetrics()
                  .get(skewed)
                  .getReportTimestamp();
          return reported <= System.currentTimeMillis();
        });
  }

  @Test
  void tableStatesDisagreeAndARegionIsOffline() throws Exception {
    TableName disagreeing = Orders.create(cluster).name();
    TableName holed = Orders.create(cluster, 10).name();
    RegionInfo region = cluster.admin().getRegions(holed).getFirst();
    MetaTableAccessor.updateTableState(
        cluster.connection(), disagreeing, TableState.State.DISABLED);
    TableName gone = cluster.uniqueName("gone");
    MetaTableAccessor.updateTableState(cluster.connection(), gone, TableState.State.ENABLED);
    TableName stuck = Orders.create(cluster).name();
    MetaTableAccessor.updateTableState(cluster.connection(), stuck, TableState.State.ENABLING);
    cluster.admin().unassign(region.getRegionName());
    try {
      String report = Command.run(cluster, "doctor").endedWith(1);
      assertFound(
          report,
          "FAULT table-state",
          disagreeing + " is DISABLED in hbase:meta, but ENABLED on the master",
          "setTableState");
      assertFound(
          report,
          "FAULT regions",
          holed + " has 1 region offline",
          "assign '" + region.getEncodedName());
      assertFound(report, "FAULT table-state", stuck + " is ENABLING", "setTableState");
      assertFound(
          report, "FAULT table-state", gone + ", which the master does not list", "deleteall");
    } finally {
      MetaTableAccessor.deleteTableState(cluster.connection(), gone);
      MetaTableAccessor.updateTableState(cluster.connection(), stuck, TableState.State.ENABLED);
      MetaTableAccessor.updateTableState(
          cluster.connection(), disagreeing, TableState.State.ENABLED);
      cluster.admin().assign(region.getRegionName());
    }
  }

  @Test
  void aBadDesignIsWarnedOf() throws Exception {
    Orders orders =
        Orders.create(
            cluster,
            table ->
                Stream.of("attachments", "e")
                    .forEach(
                        name -> table.setColumnFamily(ColumnFamilyDescriptorBuilder.of(name))));
    orders.fill(
        0,
        150,
        number -> {
          Put put = new Put(Bytes.toBytes("k".repeat(150) + number));
          Stream.of("d:city", "e:note").forEach(name -> Column.text(name).addTo(put, "Lyon"));
          return Column.bytes("attachments:scan").addTo(put, new byte[30_000]);
        });
    cluster.sidekey().createIndex(orders.name(), BY_CITY);
    Shell.alter(orders, "NAME => '_i', REPLICATION_SCOPE => 1");

    String report = Command.run(cluster, "doctor", orders.name()).endedWith(0);
    assertFound(report, "warning replication", "marked for replication", "REPLICATION_SCOPE => 0");
    assertFound(report, "warning families", "has 4 families", "keep to three");
    assertFound(report, "warning families", "very uneven: in a sample, attachments has", "Merge");
    assertFound(report, "warning key-size", "family name attachments", "a letter or two");
    assertFound(report, "warning key-size", "average 152 bytes", "short key");
  }

  @Test
  void aRegionIsHot() throws Exception {
    Orders orders = Orders.create(cluster, 1000, 2000);
    String hot = cluster.regionOf(orders.name(), Orders.key(0)).getRegionInfo().getEncodedName();
    try (Crowd crowd = new Crowd()) {
      crowd.repeat("writer", () -> orders.fill(0, 500));
      Await.until(
          "the doctor finds it",
          () ->
              Command.run(cluster, "doctor", orders.name())
                  .endedWith(0)
                  .contains(hot + " of table"));
    }
  }

  @Test
  void attributesAreWrong() throws Exception {
    Orders malformed = Orders.create(cluster);
    Orders relabelled = Orders.create(cluster).fill(0, 20);
    String attachment = "{%s}, {%s}, {%s}, ".formatted(Shell.FAMILY, Shell.GUARD, Shell.WRITER);
    Shell.alter(malformed, attachment + "{METADATA => {'sidekey.index.i' => 'city'}}");
    Shell.alter(
        relabelled,
        attachment
            + "{METADATA => {'sidekey.layout' => 'hash', 'sidekey.build.paused' => 'true'}}");
    Orders switchedOff = Orders.create(cluster);
    Shell.alter(
        switchedOff, attachment + "{METADATA => {'hbase.coprocessor.user.enabled' => 'false'}}");
    String report = Command.run(cluster, "doctor").endedWith(1);
    assertFound(
        report, "FAULT attributes", switchedOff.name() + " has Sidekey, but", "user.enabled");
    assertFound(
        report, "FAULT attributes", "sidekey.index.i of table " + malformed.name(), "alter");
    assertFound(report, "FAULT attributes", "not stored as its layout hash says", "unset it");
    assertFound(report, "warning attributes", "lacks Sidekey's split policy", "SPLIT_POLICY");
    assertFound(report, "warning attributes", "are paused", "index resume");
  }

  private static void assertFound(String report, String heading, String cause, String remedy) {
    assertThat(report.replaceAll(" +", " "))
        .containsPattern(
            "(?m)^%s .*%s.*\\n Remedy: .*%s"
                .formatted(heading, Pattern.quote(cause), Pattern.quote(remedy)));
  }

  private String hdfs() {
    return cluster.configuration().get("fs.defaultFS");
  }

  private static Map<String, String> storage(String root, String standard) {
    return Map.of("hbase.rootdir", root, "fs.defaultFS", standard);
  }

  /** Runs it with these settings in HBASE_CONF_DIR. */
  private Command doctor(Path conf, Map<String, String> site, TableName... table)
      throws IOException {
    Configuration settings = new Configuration(false);
    settings.set("hbase.zookeeper.quorum", Command.quorum(cluster));
    site.forEach(settings::set);
    try (Writer file = Files.newBufferedWriter(conf.resolve("hbase-site.xml"))) {
      settings.writeXml(file);
    }
    Object[] words = Stream.concat(Stream.of("doctor"), List.of(table).stream()).toArray();
    return Command.with("", Map.of("HBASE_CONF_DIR", conf.toString()), words);
  }
}
