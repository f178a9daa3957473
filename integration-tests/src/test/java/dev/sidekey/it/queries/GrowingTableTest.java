package dev.sidekey.it.queries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Sidekey;
import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** HBase goes on splitting an indexed table by itself once its first regions are full. */
@ClusterTest
class GrowingTableTest {
  private static final Column<Integer> GROUP = Column.int32("d:group");
  private static final Column<byte[]> BALLAST = Column.bytes("d:ballast");
  private static final int GROUPS = 7;
  private static final int FIRST_REGIONS = 2;

  /** Under hash-prefix:3 all keys share a prefix, so one bucket has to be divided. */
  @ParameterizedTest
  @ValueSource(strings = {"hash", "hash-prefix:3", "reverse", "random-salt", "plain"})
  void regionsSplitAndTheirDaughtersSplitAgain(String layoutName, Cluster cluster)
      throws Exception {
    KeyLayout layout = KeyLayout.parse(layoutName).regions(FIRST_REGIONS);
    Sidekey sidekey = cluster.sidekey();
    TableName name = cluster.uniqueName("growing");
    sidekey.createTable(
        TableDescriptorBuilder.newBuilder(name)
            .setColumnFamily(Sidekey.dataFamily("d"))
            .setValue("hbase.table.sanity.checks", "false")
            .setMemStoreFlushSize(256 << 10)
            .setMaxFileSize(512 << 10)
            .build(),
        layout,
        List.of(),
        List.of(Index.named("group").on(GROUP)));

    List<String> keys = new ArrayList<>();
    try (Table table = sidekey.table(name)) {
      Await.until(
          "a daughter has split",
          () -> {
            table.put(IntStream.range(0, 10 * GROUPS).mapToObj(_ -> nextRow(keys)).toList());
            return cluster.regions(name).size() > 2 * FIRST_REGIONS;
          });
      assertThat(table.exists(keys.stream().map(key -> new Get(Bytes.toBytes(key))).toList()))
          .containsOnly(true);
    }

    if (layout.kind() != KeyLayout.Kind.REVERSE) {
      assertThat(Tables.keys(Tables.scan(sidekey.table(name), new Scan()))).isEqualTo(keys);
    }
    assertThat(Tables.keys(sidekey.query(name).where(GROUP.eq(0)).scan()).stream().sorted())
        .isEqualTo(
            IntStream.range(0, keys.size() / GROUPS).mapToObj(i -> keys.get(i * GROUPS)).toList());
    assertThat(sidekey.verify(name, "group").isConsistent()).isTrue();
  }

  private static Put nextRow(List<String> keys) {
    int number = keys.size();
    keys.add("ORD%010d".formatted(number));
    Put row = GROUP.addTo(new Put(Bytes.toBytes(keys.getLast())), number % GROUPS);
    return BALLAST.addTo(row, new byte[1000]);
  }
}
