package dev.sidekey.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TargetTest {
  @TempDir Path conf;

  @Test
  void aQuorumOverridesOnlyTheQuorum() throws IOException {
    Files.writeString(
        conf.resolve("hbase-site.xml"),
        """
        <configuration>
          <property><name>hbase.zookeeper.quorum</name><value>configured</value></property>
          <property><name>zookeeper.znode.parent</name><value>/own</value></property>
        </configuration>
        """);
    assertThat(new Target(null, conf, conf).settings().get("hbase.zookeeper.quorum"))
        .isEqualTo("configured");
    Configuration overridden = new Target("given:1", conf, conf).settings();
    assertThat(overridden.get("hbase.zookeeper.quorum")).isEqualTo("given:1");
    assertThat(overridden.get("zookeeper.znode.parent")).isEqualTo("/own");
  }

  @Test
  void aDirectoryWithoutSettingsDoesNotMeanHBasesDefaults() {
    assertThatThrownBy(new Target(null, conf, conf)::settings)
        .hasMessageContaining("no hbase-site.xml");
  }
}
