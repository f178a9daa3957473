package dev.sidekey.it.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.it.Await;
import dev.sidekey.it.StandardError;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.ClusterMetrics;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.zookeeper.ZKUtil;

/**
 * A master and two RegionServers, each in a JVM of its own with only HBase's jars and those it is
 * given. HDFS and ZooKeeper run in the test's JVM. The logs are in target/deployment.
 */
final class Deployment implements AutoCloseable {
  static final List<Path> WITH_SIDEKEY = List.of(Jars.SERVER);
  static final List<Path> WITHOUT_SIDEKEY = List.of();

  private static final String LOGGING =
      """
      log4j.rootLogger=WARN, out
      log4j.logger.org.apache.hadoop.hbase=INFO
      log4j.logger.dev.sidekey=INFO
      log4j.appender.out=org.apache.log4j.ConsoleAppender
      log4j.appender.out.layout=org.apache.log4j.PatternLayout
      log4j.appender.out.layout.ConversionPattern=%d{HH:mm:ss.SSS} %-5p [%t] %c{1}: %m%n
      """;

  /** Also the folder of hbase-site.xml. */
  final Path directory = Path.of("target/deployment").toAbsolutePath();

  final Path java = Java17.launcher();
  final Daemon master = Daemon.master(java, directory, Jars.hbase());
  final Daemon first = Daemon.regionServer(java, directory, Jars.hbase());
  final Daemon second = Daemon.regionServer(java, directory, Jars.hbase());

  private final HBaseTestingUtility utility = new HBaseTestingUtility();
  private final List<Daemon> started = new ArrayList<>();
  private Connection connection;
  private Admin admin;

  Deployment() throws IOException {}

  /** As halfway through an install: the second RegionServer still lacks the jar. */
  void start() throws Exception {
    StandardError.sendToFile();
    FileUtils.deleteDirectory(directory.toFile());
    Files.createDirectories(directory);
    utility.startMiniDFSCluster(1);
    utility.startMiniZKCluster();
    Configuration site = writeConfiguration();
    for (Daemon daemon : daemons()) {
      daemon.start(daemon.equals(second) ? WITHOUT_SIDEKEY : WITH_SIDEKEY);
      started.add(daemon);
    }
    // Before this, a connection would not learn the cluster's id.
    Await.until("the master has placed hbase:meta", this::hasMeta);
    Configuration client = HBaseConfiguration.create();
    client.addResource(site);
    connection = ConnectionFactory.createConnection(client);
    admin = connection.getAdmin();
    awaitSettled();
  }

  private boolean hasMeta() throws Exception {
    assertAllAlive();
    var zooKeeper = utility.getZooKeeperWatcher();
    return ZKUtil.checkExists(zooKeeper, zooKeeper.getZNodePaths().getZNodeForReplica(0)) != -1;
  }

  private Configuration writeConfiguration() throws IOException {
    var site = new Configuration(false);
    site.addResource("hbase-site.xml");
    String hdfs = utility.getDFSCluster().getURI().toString();
    site.set("fs.defaultFS", hdfs);
    site.setInt("dfs.replication", 1);
    site.set(HConstants.HBASE_DIR, hdfs + "/hbase");
    site.set("hbase.tmp.dir", directory.resolve("tmp").toString());
    site.setBoolean(HConstants.CLUSTER_DISTRIBUTED, true);
    site.set(HConstants.ZOOKEEPER_QUORUM, "127.0.0.1");
    site.setInt(HConstants.ZOOKEEPER_CLIENT_PORT, utility.getZkCluster().getClientPort());
    site.setInt("hbase.master.wait.on.regionservers.mintostart", 2);
    site.setInt("hbase.master.wait.on.regionservers.maxtostart", 2);
    // Clients must outwait the start of a JVM on a busy machine.
    site.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 200);
    try (Writer xml = Files.newBufferedWriter(directory.resolve("hbase-site.xml"))) {
      site.writeXml(xml);
    }
    Files.writeString(directory.resolve("log4j.properties"), LOGGING);
    return site;
  }

  Connection connection() {
    return connection;
  }

  /** Shared: do not close it. */
  Admin admin() {
    return admin;
  }

  /** Stops it in good order, and starts it with these jars. */
  void restart(Daemon daemon, List<Path> jars) throws Exception {
    daemon.jvm().stop();
    daemon.start(jars);
    awaitSettled();
  }

  /** Restarts it, unless it has just these jars. */
  void ensure(Daemon daemon, List<Path> jars) throws Exception {
    if (!daemon.lib().equals(jars)) {
      restart(daemon, jars);
    }
  }

  /** With SIGKILL. The master starts the recovery when the successor reports. */
  void killAndReplace(Daemon server) throws Exception {
    server.jvm().kill();
    server.start(server.lib());
    awaitSettled();
  }

  /** Deals the table's regions out to these servers in turn. */
  void place(TableName table, Daemon... servers) throws Exception {
    List<HRegionLocation> regions = locations(table);
    for (int i = 0; i < regions.size(); i++) {
      move(regions.get(i).getRegion(), servers[i % servers.length]);
    }
  }

  /** Moves every region off a server, HBase's own included. */
  void drain(Daemon from, Daemon to) throws Exception {
    for (RegionInfo region : admin.getRegions(nameOf(from))) {
      move(region, to);
    }
  }

  /** The master picks another server while it cannot yet reach one that has just started. */
  private void move(RegionInfo region, Daemon server) throws Exception {
    ServerName target = nameOf(server);
    Await.until(
        region + " is on " + target,
        () -> {
          admin.move(region.getEncodedNameAsBytes(), target);
          try (var locator = connection.getRegionLocator(region.getTable())) {
            return target.equals(
                locator.getRegionLocation(region.getStartKey(), true).getServerName());
          }
        });
  }

  List<Daemon> daemons() {
    return List.of(master, first, second);
  }

  void assertAllAlive() {
    for (Daemon daemon : started) {
      assertThat(daemon.jvm().isAlive()).as("alive; see %s", daemon.jvm().log()).isTrue();
    }
  }

  private ServerName nameOf(Daemon server) throws IOException {
    return admin.getRegionServers().stream().filter(server::isNamed).findFirst().orElseThrow();
  }

  private void awaitSettled() throws Exception {
    Await.until("all servers are up and all regions are served", this::isSettled);
  }

  private boolean isSettled() throws IOException {
    assertAllAlive();
    ClusterMetrics cluster =
        admin.getClusterMetrics(
            EnumSet.of(
                ClusterMetrics.Option.MASTER,
                ClusterMetrics.Option.SERVERS_NAME,
                ClusterMetrics.Option.REGIONS_IN_TRANSITION));
    List<ServerName> live = cluster.getServersName();
    if (!master.isNamed(cluster.getMasterName())
        || live.stream().filter(name -> first.isNamed(name) || second.isNamed(name)).count() < 2
        || !cluster.getRegionStatesInTransition().isEmpty()) {
      return false;
    }
    for (TableName table : admin.listTableNames((Pattern) null, true)) {
      if (!locations(table).stream().allMatch(region -> live.contains(region.getServerName()))) {
        return false;
      }
    }
    return true;
  }

  private List<HRegionLocation> locations(TableName table) throws IOException {
    try (var locator = connection.getRegionLocator(table)) {
      return locator.getAllRegionLocations();
    }
  }

  @Override
  public void close() throws IOException, InterruptedException {
    try (Connection _ = connection) {
      for (Daemon daemon : started) {
        daemon.jvm().kill();
      }
    } finally {
      utility.shutdownMiniCluster();
    }
  }
}
