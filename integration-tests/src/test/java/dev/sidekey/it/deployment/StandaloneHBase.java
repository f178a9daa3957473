package dev.sidekey.it.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.embedded.DirectFileSystem;
import dev.sidekey.it.Await;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;

/**
 * HBase's standalone mode with the server jar: ZooKeeper, a master and a RegionServer in one JVM.
 */
final class StandaloneHBase implements AutoCloseable {
  private final Path directory;
  private final Daemon master;

  /** {@code directory} is cleared, and gets hbase-site.xml, the data and the log. */
  StandaloneHBase(HBaseVersion version, Path java, Path directory) throws IOException {
    this.directory = directory;
    FileUtils.deleteDirectory(directory.toFile());
    Files.createDirectories(directory);
    writeConfiguration();
    master = Daemon.master(java, directory, version.listJars());
    // index-embedded supplies only DirectFileSystem.
    master.start(List.of(Jars.SERVER, Jars.EMBEDDED));
  }

  void waitUntilReady() throws Exception {
    Await.until(
        "the master has initialized",
        () -> {
          assertAlive();
          return Files.readString(master.jvm().log(), StandardCharsets.ISO_8859_1)
              .contains("Master has completed initialization");
        });
  }

  void assertAlive() {
    assertThat(master.jvm().isAlive()).as("alive; see %s", master.jvm().log()).isTrue();
  }

  private void writeConfiguration() throws IOException {
    var site = new Configuration(false);
    site.addResource("hbase-site.xml");
    site.set(HConstants.HBASE_DIR, directory.resolve("hbase").toUri().toString());
    site.set("hbase.tmp.dir", directory.resolve("tmp").toString());
    site.set("hbase.fs.tmp.dir", directory.resolve("staging").toString());
    site.set("fs.file.impl", DirectFileSystem.class.getName());
    site.setBoolean("hbase.unsafe.stream.capability.enforce", false);
    site.set(HConstants.ZOOKEEPER_QUORUM, "127.0.0.1");
    site.set("hbase.zookeeper.property.clientPortAddress", "127.0.0.1");
    site.setInt(HConstants.ZOOKEEPER_CLIENT_PORT, Daemon.freePort());
    site.setInt(HConstants.REGIONSERVER_PORT, Daemon.freePort());
    site.setInt("hbase.master.wait.on.regionservers.maxtostart", 1);
    site.setBoolean("hbase.quota.enabled", true);
    site.setInt("hbase.quota.refresh.period", 500);
    try (Writer xml = Files.newBufferedWriter(directory.resolve("hbase-site.xml"))) {
      site.writeXml(xml);
    }
  }

  @Override
  public void close() throws InterruptedException {
    master.jvm().kill();
  }
}
