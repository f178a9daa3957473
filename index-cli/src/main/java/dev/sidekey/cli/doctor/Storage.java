package dev.sidekey.cli.doctor;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.SafeMode;
import org.apache.hadoop.fs.SafeModeAction;
import org.apache.hadoop.hbase.HConstants;

/** Checks where the cluster's settings, as this machine has them, put HBase's files. */
record Storage(Configuration settings) {
  private static final int NAME_NODE_PORT = 8020;

  List<Finding> checkRootDirectory() {
    if (!isConfigured()) {
      return List.of(unknown(Check.ROOTDIR));
    }
    URI root = root();
    URI standard = FileSystem.getDefaultUri(settings);
    String both =
        "hbase.rootdir is %s, but fs.defaultFS is %s"
            .formatted(settings.get(HConstants.HBASE_DIR), standard);
    if (root.getScheme().equals("file")) {
      return settings.getBoolean(HConstants.CLUSTER_DISTRIBUTED, false)
          ? List.of(
              Check.ROOTDIR.fault(
                  both + ", so each server of this distributed cluster would use its own disk",
                  "Put hbase.rootdir on a shared file system, such as hdfs://NAMENODE:8020/hbase."))
          : standard.getScheme().equals("file") ? List.of() : List.of(elsewhere(both));
    }
    if (!root.getScheme().equals(standard.getScheme())
        || !Objects.equals(root.getHost(), standard.getHost())) {
      return List.of(elsewhere(both));
    }
    return port(root) == port(standard)
        ? List.of()
        : List.of(
            Check.ROOTDIR.fault(
                both + ": the same host with another port",
                "Make hbase.rootdir start with "
                    + standard
                    + " on every node, and restart HBase."));
  }

  List<Finding> checkSafeMode() {
    if (!isConfigured()) {
      return List.of(unknown(Check.HDFS));
    }
    Configuration impatient = new Configuration(settings);
    impatient.setInt("ipc.client.connect.max.retries", 0);
    impatient.setInt("dfs.client.failover.max.attempts", 2);
    try (FileSystem files = FileSystem.newInstance(root(), impatient)) {
      return files instanceof SafeMode hdfs && hdfs.setSafeMode(SafeModeAction.GET, true)
          ? List.of(
              Check.HDFS.fault(
                  "HDFS at "
                      + files.getUri()
                      + " is in safe mode, so HBase can neither start nor write files",
                  "Start any missing DataNodes and free the NameNode's disk; if it stays: hdfs dfsadmin -safemode leave"))
          : List.of();
    } catch (IOException | IllegalArgumentException e) {
      return List.of(
          root().getScheme().equals("hdfs")
              ? Check.HDFS.fault(
                  "HDFS at " + root() + " does not answer: " + Examination.reason(e),
                  "Start the NameNode, or correct hbase.rootdir.")
              : Check.HDFS.skipped("hbase.rootdir is not on HDFS", ""));
    }
  }

  private boolean isConfigured() {
    String[] sources = settings.getPropertySources(HConstants.HBASE_DIR);
    return sources != null && !sources[sources.length - 1].endsWith("hbase-default.xml");
  }

  private URI root() {
    return new Path(settings.get(HConstants.HBASE_DIR))
        .makeQualified(FileSystem.getDefaultUri(settings), new Path("/"))
        .toUri();
  }

  private static int port(URI uri) {
    return uri.getPort() < 0 ? NAME_NODE_PORT : uri.getPort();
  }

  private static Finding elsewhere(String both) {
    return Check.ROOTDIR.warning(
        both + ": another file system",
        "Unless that is meant, make them agree. Bulk loads from the default one are copied, and not moved.");
  }

  private static Finding unknown(Check check) {
    return check.skipped(
        "This client's settings have no hbase.rootdir",
        "Set HBASE_CONF_DIR to a copy of the cluster's configuration.");
  }
}
