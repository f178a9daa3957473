package dev.sidekey.embedded;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.junit.jupiter.api.Test;

class EmbeddedSettingsTest {
  @Test
  void aSeparateZooKeeperForClientsIsRefused() {
    Configuration extra = new Configuration(false);
    extra.set(HConstants.CLIENT_ZOOKEEPER_QUORUM, "elsewhere.invalid");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> EmbeddedSettings.forClients(1, extra))
        .withMessageContaining("hbase.client.zookeeper.quorum");
  }
}
