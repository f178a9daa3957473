package dev.sidekey.embedded;

import static org.apache.hadoop.hbase.coprocessor.CoprocessorHost.MASTER_COPROCESSOR_CONF_KEY;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;

/** How an embedded HBase and its clients are configured. */
final class EmbeddedSettings {
  static final String LOOPBACK = "127.0.0.1";

  private static final String MSLAB_KEY = "hbase.hregion.memstore.mslab.enabled";

  private EmbeddedSettings() {}

  static Configuration forClients(int port, Configuration extra) {
    Configuration settings = HBaseConfiguration.create();
    // Servers a function call apart need not wait for each other as long as HBase would.
    settings.setInt("hbase.regionserver.msginterval", 500);
    settings.setInt("hbase.master.wait.on.regionservers.interval", 100);
    settings.setInt("hbase.procedure.remote.dispatcher.delay.msec", 10);
    settings.set("hbase.wal.provider", "filesystem");
    extra.forEach(setting -> {
      if (!isDefault(extra, setting.getKey())) {
        settings.set(setting.getKey(), setting.getValue());
      }
    });
    closeOtherRoutes(settings);
    settings.set(HConstants.ZOOKEEPER_QUORUM, LOOPBACK);
    settings.setInt(HConstants.ZOOKEEPER_CLIENT_PORT, port);
    return settings;
  }

  /**
   * An application's hbase-site.xml must not lead a client to its real cluster. Values are set,
   * since one that is unset returns whenever Hadoop reloads its files.
   */
  private static void closeOtherRoutes(Configuration settings) {
    String client = "org.apache.hadoop.hbase.client.";
    settings.set("hbase.client.registry.impl", client + "ZKConnectionRegistry");
    settings.set("hbase.client.connection.impl", client + "ConnectionImplementation");
    settings.set("hbase.client.async.connection.impl", client + "AsyncConnectionImpl");
    if (settings.get(HConstants.CLIENT_ZOOKEEPER_QUORUM) != null) {
      throw new IllegalArgumentException(
          "An embedded HBase cannot run with "
              + HConstants.CLIENT_ZOOKEEPER_QUORUM
              + " set, which leads to another cluster. Remove it from hbase-site.xml");
    }
  }

  /** The clients' settings, and over them those that safety depends on. */
  static Configuration forServers(Configuration clients, Path directory, int servers) {
    Configuration settings = new Configuration(clients);
    getMemoryDefaults(servers)
        .forEach((key, value) -> {
          if (settings.get(key) == null || isDefault(settings, key)) {
            settings.set(key, value);
          }
        });
    List<String> masterCoprocessors =
        new ArrayList<>(settings.getTrimmedStringCollection(MASTER_COPROCESSOR_CONF_KEY));
    masterCoprocessors.add(CapacityObserver.class.getName());
    settings.set(MASTER_COPROCESSOR_CONF_KEY, String.join(",", masterCoprocessors));

    String root = "file://" + getRootDirectory(directory);
    settings.set(HConstants.HBASE_DIR, root);
    settings.set("hbase.wal.dir", root);
    settings.set("hbase.tmp.dir", directory.resolve("tmp").toString());
    settings.set("hbase.fs.tmp.dir", directory.resolve("tmp/staging").toString());
    settings.setClass("fs.file.impl", DirectFileSystem.class, FileSystem.class);
    // The cache may already hold the checksummed file system.
    settings.setBoolean("fs.file.impl.disable.cache", true);
    settings.setBoolean("hbase.unsafe.stream.capability.enforce", false);

    settings.setBoolean(HConstants.CLUSTER_DISTRIBUTED, false);
    settings.set("hbase.master.hostname", LOOPBACK);
    settings.set("hbase.unsafe.regionserver.hostname", LOOPBACK);
    for (String role : new String[] {"master", "regionserver"}) {
      settings.set("hbase." + role + ".ipc.address", LOOPBACK);
      settings.setInt("hbase." + role + ".port", 0);
      settings.setInt("hbase." + role + ".info.port", -1);
    }

    settings.setInt("hbase.master.wait.on.regionservers.mintostart", servers);
    settings.setInt("hbase.master.wait.on.regionservers.maxtostart", servers);
    // All files are local, and Hadoop would start an ls process for each one to find that out.
    settings.setBoolean("hbase.master.balancer.uselocality", false);
    // HBase's own hooks would stop the servers in no order, beside close().
    settings.setBoolean("hbase.shutdown.hook", false);
    return settings;
  }

  /** False if the caller has turned MSLAB on, and so accepts HBase's usual heap for each store. */
  static boolean minimizesStoreHeap(Configuration serverSettings) {
    return !serverSettings.getBoolean(MSLAB_KEY, true);
  }

  /** The value of hbase.rootdir for an HBase in {@code directory}. */
  static Path getRootDirectory(Path directory) {
    return directory.resolve("hbase");
  }

  /**
   * HBase's defaults assume one server in a JVM, with few and large regions: MSLAB reserves 2 MB
   * for each store that holds a cell, and each server claims 80% of the heap. These leave half of
   * the heap for open stores and requests.
   */
  private static Map<String, String> getMemoryDefaults(int serverCount) {
    String heapFraction = Float.toString(0.25f / serverCount);
    return Map.of(
        MSLAB_KEY,
        "false",
        "hbase.regionserver.global.memstore.size",
        heapFraction,
        "hfile.block.cache.size",
        heapFraction);
  }

  private static boolean isDefault(Configuration settings, String key) {
    String[] sources = settings.getPropertySources(key);
    return sources != null && sources[sources.length - 1].endsWith("-default.xml");
  }
}
