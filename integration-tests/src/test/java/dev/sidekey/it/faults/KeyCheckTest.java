package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.it.BulkLoad;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Rows;
import dev.sidekey.it.Step;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.tool.BulkLoadHFilesTool;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

/** What a table with a hashed layout does with keys that lack their prefix. */
@ClusterTest
record KeyCheckTest(Cluster cluster) {
  private static final KeyLayout LAYOUT = KeyLayout.hash().regions(2);
  private static final String KEY = "order-1";

  @Test
  void aDeleteIsRefusedUnlessItsRowExists() throws Exception {
    Subject table = createTable();
    String storedKey = Bytes.toStringBinary(LAYOUT.storedKey(bytes(KEY)));
    table.write(put(storedKey, C, "A"));

    assertRefused(() -> table.write(new Delete(bytes(KEY))));
    table.write(put(KEY, C, "A").setClusterIds(List.of(UUID.randomUUID())));
    assertThat(table.scan()).hasSize(2);
    table.write(new Delete(bytes(KEY)));

    assertThat(Rows.keys(table.scan())).containsExactly(storedKey);
  }

  @Test
  void aReplicatedDeleteOfNoRowIsAccepted() throws Exception {
    Subject table = createTable();

    table.write(new Delete(bytes(KEY)).setClusterIds(List.of(UUID.randomUUID())));

    assertThat(Rows.keys(table.scan(new Scan().setRaw(true)))).containsExactly(KEY);
  }

  @Test
  void aBulkLoadIsRefusedUnlessItsKeysHaveTheirPrefixOrItIsReplicated() throws Exception {
    Subject table = createTable();
    BulkLoad unprefixed = createFiles(bytes(KEY));

    assertRefused(() -> unprefixed.into(table.name()));
    assertThat(table.scan()).isEmpty();
    createFiles(LAYOUT.storedKey(bytes(KEY))).into(table.name());
    assertThat(table.scan()).hasSize(1);
    var replication = new BulkLoadHFilesTool(cluster.configuration());
    replication.setClusterIds(List.of("source"));
    replication.bulkLoad(table.name(), unprefixed.directory());

    assertThat(table.scan()).hasSize(2);
    assertThat(C.eq("A").count(table.query())).isEqualTo(2);
  }

  private Subject createTable() throws IOException {
    TableName name = cluster.uniqueName("hashed");
    cluster.sidekey().createTable(name, LAYOUT, "d");
    cluster.sidekey().createIndex(name, BY_C);
    return new Subject(cluster, name);
  }

  private BulkLoad createFiles(byte[] row) throws IOException {
    return BulkLoad.of(
        cluster, List.of(new KeyValue(row, C.family(), C.qualifier(), 2, bytes("A"))));
  }

  private static void assertRefused(Step step) {
    assertThatThrownBy(step::run).hasStackTraceContaining(KEY + " lacks its own");
  }
}
