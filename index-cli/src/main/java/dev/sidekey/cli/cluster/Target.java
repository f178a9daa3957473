package dev.sidekey.cli.cluster;

import dev.sidekey.cli.output.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.zookeeper.ZKConfig;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * The cluster that a command means: the first of these that is given.
 *
 * @param quorum from --zk
 * @param confDirectory from HBASE_CONF_DIR; its other settings apply with a quorum too
 * @param embeddedDirectory where an embedded HBase runs, or is started
 */
public record Target(
    @Nullable String quorum, @Nullable Path confDirectory, Path embeddedDirectory) {
  private static final String HBASE_SITE = "hbase-site.xml";

  public Session connect(Terminal terminal) throws IOException {
    if (quorum == null && confDirectory == null) {
      return new SharedDirectory(embeddedDirectory, terminal).connect();
    }
    Configuration settings = settings();
    String name = "HBase at " + ZKConfig.getZKQuorumServersString(settings);
    terminal.note("Using " + name + (quorum == null ? ", from " + confDirectory : ""));
    UserGroupInformation.setConfiguration(settings);
    return Session.open(settings, name, () -> {});
  }

  public Configuration settings() throws IOException {
    Configuration settings = HBaseConfiguration.create();
    if (confDirectory != null) {
      // HBase's defaults would quietly mean some other cluster.
      if (quorum == null && !Files.isRegularFile(confDirectory.resolve(HBASE_SITE))) {
        throw new IOException(
            "HBASE_CONF_DIR is " + confDirectory + ", which has no " + HBASE_SITE);
      }
      for (String name : List.of("core-site.xml", "hdfs-site.xml", HBASE_SITE)) {
        if (Files.isRegularFile(confDirectory.resolve(name))) {
          settings.addResource(confDirectory.resolve(name).toUri().toURL());
        }
      }
    }
    if (quorum != null) {
      settings.set(HConstants.ZOOKEEPER_QUORUM, quorum);
      // Either of these would lead past the quorum.
      settings.unset(HConstants.CLIENT_ZOOKEEPER_QUORUM);
      settings.unset(HConstants.CLIENT_CONNECTION_REGISTRY_IMPL_CONF_KEY);
    }
    return settings;
  }
}
