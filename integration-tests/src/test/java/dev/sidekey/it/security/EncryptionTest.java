package dev.sidekey.it.security;

import static dev.sidekey.it.security.Staff.CITY;
import static dev.sidekey.it.security.Staff.NAME;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Sidekey;
import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An index does not store in the clear what its family encrypts. */
@SecurityTest
class EncryptionTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void filesShowValuesOnlyIfTheFamilyIsNotEncrypted(boolean encrypted, SecuredCluster secured)
      throws Exception {
    Cluster cluster = secured.cluster();
    TableName name = cluster.uniqueName("encrypted");
    var family = ColumnFamilyDescriptorBuilder.newBuilder(CITY.familyBytes());
    if (encrypted) {
      family.setEncryptionType("AES");
    }
    cluster
        .admin()
        .createTable(
            TableDescriptorBuilder.newBuilder(name).setColumnFamily(family.build()).build());
    cluster.sidekey().createIndex(name, Index.named("by_city").on(CITY).include(NAME));
    try (var table = cluster.connection().getTable(name)) {
      table.put(NAME.addTo(CITY.addTo(new Put(Bytes.toBytes("row")), "Montpellier"), "Bernadette"));
    }
    cluster.flush(name);

    String stored = readIndexFiles(cluster, name);
    assertThat(stored.indexOf("Montpellier") >= 0).as("the key").isEqualTo(!encrypted);
    assertThat(stored.indexOf("Bernadette") >= 0).as("the included value").isEqualTo(!encrypted);
    cluster.majorCompact(name);
    assertThat(cluster.sidekey().query(name).where(CITY.eq("Montpellier")).max(NAME))
        .contains("Bernadette");
  }

  @Test
  void entriesAreRewrittenWhenTheFamilyIsEncryptedLater(SecuredCluster secured) throws Exception {
    Cluster cluster = secured.cluster();
    TableName name = cluster.uniqueName("encrypted_later");
    cluster.sidekey().createTable(name, KeyLayout.plain(), CITY.family());
    cluster.sidekey().createIndex(name, Index.named("by_city").on(CITY));
    try (var table = cluster.connection().getTable(name)) {
      table.put(CITY.addTo(new Put(Bytes.toBytes("row")), "Montpellier"));
    }
    cluster.flush(name);
    assertThat(readIndexFiles(cluster, name)).contains("Montpellier");

    cluster
        .admin()
        .modifyColumnFamily(
            name,
            ColumnFamilyDescriptorBuilder.newBuilder(Sidekey.dataFamily(CITY.family()))
                .setEncryptionType("AES")
                .build());

    // Compression alone would hide the text too.
    Await.until(
        "every file of entries is encrypted",
        () ->
            getIndexStore(cluster, name).getStorefiles().stream()
                .allMatch(file ->
                    file.getReader().getHFileReader().getTrailer().getEncryptionKey() != null));
    assertThat(readIndexFiles(cluster, name)).doesNotContain("Montpellier");
    assertThat(cluster.sidekey().query(name).where(CITY.eq("Montpellier")).count()).isOne();
  }

  private static String readIndexFiles(Cluster cluster, TableName name) throws IOException {
    HStore entries = getIndexStore(cluster, name);
    var stored = new StringBuilder();
    for (HStoreFile file : entries.getStorefiles()) {
      try (var bytes = entries.getFileSystem().open(file.getPath())) {
        stored.append(new String(bytes.readAllBytes(), ISO_8859_1));
      }
    }
    return stored.toString();
  }

  private static HStore getIndexStore(Cluster cluster, TableName name) {
    return cluster.regions(name).getFirst().getStore(Bytes.toBytes("_i"));
  }
}
