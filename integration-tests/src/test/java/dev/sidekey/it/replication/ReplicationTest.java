package dev.sidekey.it.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Rows;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.replication.ReplicationPeerConfig;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Data replicates and entries do not: each cluster indexes what it holds. */
@ClusterTest
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReplicationTest {
  private static final String PEER_ID = "peer";
  private static final int ROWS = 60;
  private static final Column<String> CITY = Column.text("d:city");
  private static final Column<Long> VISITS = Column.int64("d:visits");
  private static final Index BY_CITY = Index.named("by_city").on(CITY).include(VISITS);

  /** Edits that share a timestamp may settle differently on a peer, with or without an index. */
  private final AtomicLong clock = new AtomicLong();

  private final Cluster source;
  private Cluster peer;

  ReplicationTest(Cluster source) {
    this.source = source;
  }

  @BeforeAll
  void connectClusters() throws Exception {
    peer = Cluster.onLocalFiles(1, Map.of());
    // A new peer reads the current logs from their start, and other tests have filled those.
    for (HRegionServer server : source.servers().live()) {
      server.getWAL(null).rollWriter(true);
    }
    source
        .admin()
        .addReplicationPeer(
            PEER_ID,
            ReplicationPeerConfig.newBuilder()
                .setClusterKey(peer.utility().getClusterKey())
                .setReplicationEndpointImpl(StutteringLink.class.getName())
                .build());
  }

  @AfterEach
  void onlyDataWasShipped() throws IOException {
    List<String> shipped = List.copyOf(StutteringLink.FAMILIES_SHIPPED);
    StutteringLink.FAMILIES_SHIPPED.clear();
    assertThat(shipped).containsExactly("d");
    assertThat(peer.servers().replaceLost()).as("servers that aborted").isEmpty();
  }

  @AfterAll
  void disconnectClusters() throws IOException {
    try (Cluster _ = peer) {
      source.admin().removeReplicationPeer(PEER_ID);
    }
  }

  @Test
  void aPeerWithOtherSplitPointsIndexesEditsThatComeTwiceAndOutOfOrder() throws Exception {
    TableName table = source.uniqueName("replicated");
    source.admin().createTable(replicated(table), new byte[][] {key(20), key(40)});
    peer.admin().createTable(replicated(table), new byte[][] {key(33)});
    source.sidekey().createIndex(table, BY_CITY);
    peer.sidekey().createIndex(table, BY_CITY);
    // It refuses a peer's table whose descriptor differs in anything but replication scopes.
    source.admin().enableTableReplication(table);

    moveEveryone(table, "A", "B");

    assertPeerAnswers(table, "A", "B");
    peer.majorCompact(table);
    assertPeerAnswers(table, "A", "B");
    Await.until(
        "the peer has no unsure rows",
        () ->
            peer.sidekey().status(table).stream()
                .allMatch(region -> region.indexes().getFirst().unsureRows() == 0));
  }

  @Test
  void aPeerWithoutSidekeyReceivesOnlyDataEvenIfEveryFamilyIsGlobal() throws Exception {
    TableName table = source.uniqueName("replicated");
    source.admin().createTable(replicated(table));
    peer.admin().createTable(replicated(table));
    source.sidekey().createIndex(table, BY_CITY);
    moveEveryone(table, "A", "B");

    source
        .admin()
        .modifyTable(
            TableDescriptorBuilder.newBuilder(source.admin().getDescriptor(table))
                .setReplicationScope(HConstants.REPLICATION_SCOPE_GLOBAL)
                .build());
    moveEveryone(table, "C", "D");

    assertThat(peer.admin().getDescriptor(table).getColumnFamilyCount()).isOne();
  }

  @Test
  void writesThatSkipTheLogAreIndexedAndDoNotReplicate() throws Exception {
    TableName name = source.uniqueName("replicated");
    source.admin().createTable(replicated(name));
    peer.admin().createTable(replicated(name));
    source.sidekey().createIndex(name, BY_CITY);

    try (Table table = source.connection().getTable(name)) {
      table.put(
          List.of(
              CITY.addTo(new Put(key(0)), "A").setDurability(Durability.SKIP_WAL),
              CITY.addTo(new Put(key(1)), "A")));
    }

    // Both are in one mini-batch, so they would arrive together.
    Await.until("the logged row arrives", () -> !storedCells(peer, name).isEmpty());
    assertThat(storedCells(peer, name)).containsExactly(storedCells(source, name).getLast());
    assertThat(source.sidekey().query(name).where(CITY.eq("A")).count()).isEqualTo(2);
  }

  @Test
  void enablingReplicationCopiesAHashedTableWithItsIndexes() throws Exception {
    TableName table = source.uniqueName("hashed");
    source.sidekey().createTable(table, KeyLayout.hash().regions(4), "d");
    source.sidekey().createIndex(table, BY_CITY);

    source.admin().enableTableReplication(table);
    moveEveryone(table, "A", "B");

    assertThat(peer.sidekey().layout(table).kind()).isEqualTo(KeyLayout.Kind.HASH);
    assertPeerAnswers(table, "A", "B");

    // From here on, each side's indexes are its own.
    Index byVisits = Index.named("by_visits").on(VISITS);
    source.sidekey().createIndex(table, byVisits);
    moveEveryone(table, "C", "D");
    assertThat(peer.sidekey().indexes(table)).containsExactly(BY_CITY);
    assertPeerAnswers(table, "B", "D");
    peer.sidekey().createIndex(table, byVisits);
    assertThat(peer.sidekey().query(table).where(VISITS.ge(0L)).sum(VISITS))
        .isPositive()
        .isEqualTo(source.sidekey().query(table).where(VISITS.ge(0L)).sum(VISITS));

    peer.sidekey().detach(table);
    moveEveryone(table, "E", "F");
  }

  /**
   * Puts each row in one city and then another, deletes some, and waits for the peer to catch up.
   * The link is paused meanwhile, so that it has all these edits to reorder.
   */
  private void moveEveryone(TableName name, String first, String second) throws Exception {
    source.admin().disableReplicationPeer(PEER_ID);
    try (Table table = source.sidekey().table(name)) {
      table.put(everyoneIn(first));
      table.put(everyoneIn(second));
      for (int row = 0; row < ROWS; row += 10) {
        table.delete(new Delete(key(row), clock.incrementAndGet()));
        table.incrementColumnValue(
            key(row + 1), VISITS.familyBytes(), VISITS.qualifierBytes(), row);
      }
    }
    source.admin().enableReplicationPeer(PEER_ID);
    List<List<String>> written = storedCells(source, name);
    Await.until("the peer has caught up", () -> storedCells(peer, name).equals(written));
  }

  private void assertPeerAnswers(TableName table, String left, String current) throws IOException {
    var query = peer.sidekey().query(table);
    List<List<String>> scanned = Rows.cells(Rows.scan(peer.sidekey().table(table), new Scan()));

    assertThat(scanned).hasSize(ROWS - ROWS / 10);
    assertThat(query.where(CITY.eq(left)).count()).isZero();
    assertThat(query.where(CITY.eq(current)).count()).isEqualTo(scanned.size());
    assertThat(Rows.cells(Rows.all(query.where(CITY.eq(current)).select(CITY, VISITS).scan())))
        .containsExactlyInAnyOrderElementsOf(scanned);
    assertThat(peer.sidekey().verify(table, BY_CITY.name()).counts()).isEmpty();
  }

  private List<Put> everyoneIn(String city) {
    long time = clock.incrementAndGet();
    return IntStream.range(0, ROWS)
        .mapToObj(row -> CITY.addTo(new Put(key(row), time), city))
        .toList();
  }

  private static List<List<String>> storedCells(Cluster cluster, TableName table)
      throws IOException {
    return Rows.cells(Rows.scan(cluster.connection().getTable(table), new Scan()));
  }

  private static TableDescriptor replicated(TableName table) {
    return TableDescriptorBuilder.newBuilder(table)
        .setColumnFamily(
            ColumnFamilyDescriptorBuilder.newBuilder(CITY.familyBytes())
                .setScope(HConstants.REPLICATION_SCOPE_GLOBAL)
                .build())
        .build();
  }

  private static byte[] key(int row) {
    return Bytes.toBytes("row%02d".formatted(row));
  }
}
