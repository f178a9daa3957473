package dev.sidekey.it.queries;

import static dev.sidekey.it.queries.Tables.D;
import static dev.sidekey.it.queries.Tables.E;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.Query;
import dev.sidekey.client.Sidekey;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Dice;
import dev.sidekey.it.queries.Twins.Operation;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.schema.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In every key layout, a table behaves as HBase's own Table does on a plain one, or refuses. */
@ClusterTest
@SuppressWarnings("deprecation") // the older conditional writes must work too
class KeyedTableTest {
  private static final byte[] Q = Bytes.toBytes("q");
  private static final byte[] COUNTER = Bytes.toBytes("counter");

  private final Cluster cluster;

  KeyedTableTest(Cluster cluster) {
    this.cluster = cluster;
  }

  @ParameterizedTest
  @ValueSource(strings = {"hash", "hash-prefix:3", "reverse", "random-salt"})
  void operationsGiveTheSameResultsAsOnAPlainTable(String name) throws Exception {
    KeyLayout layout = KeyLayout.parse(name).regions(3);
    try (Twins twins = Twins.create(cluster, layout)) {
      var dice = new Dice();
      for (long time = 1; time <= 300; time++) {
        Choices choices = choices(dice, time);
        if (dice.oneIn(2)) {
          twins.assertSame("operation " + time, dice.pick(choices.simple()));
        } else if (layout.kind() == KeyLayout.Kind.RANDOM_SALT) {
          assertRefused(dice.pick(choices.atomic()), twins.keyed(), "no lock covers them all");
        } else {
          twins.assertSame("operation " + time, dice.pick(choices.atomic()));
        }
      }
      compareScans(twins, layout.kind() == KeyLayout.Kind.REVERSE);
      compareQueriesByKey(twins);
      checkThatFailuresNameTheCallersKeys(twins.keyed());
    }
  }

  /** The atomic operations rely on the lock of their row. */
  private record Choices(List<Operation> simple, List<Operation> atomic) {}

  private static Choices choices(Dice dice, long time) throws IOException {
    byte[] key = Bytes.toBytes("o" + dice.below(12));
    byte[] other = Bytes.toBytes("other" + dice.below(12));
    byte[] value = {(byte) dice.below(3)};
    var put = new Put(key, time).addColumn(E, Q, value).addColumn(D, Q, value);
    var delete =
        dice.pick(
            List.of(
                new Delete(key, time),
                new Delete(key, time).addColumns(E, Q),
                new Delete(key, time).addFamily(E),
                new Delete(key).addColumns(E, Q, Math.max(0, time - 20))));
    var get = new Get(key).readVersions(1 + dice.below(3)).setTimeRange(time / 2, Long.MAX_VALUE);
    var increment = new Increment(other).addColumn(D, COUNTER, time);
    var append = new Append(other).addColumn(D, Q, value);
    var both = RowMutations.of(List.of(new Put(key, time).addColumn(D, Q, value), delete));
    var check = CheckAndMutate.newBuilder(key).ifEquals(E, Q, value);
    var filter = new ValueFilter(CompareOperator.EQUAL, new BinaryComparator(value));
    return new Choices(
        List.of(
            table -> batch(table, put, new Get(Q), new Put(key, time).addColumn(D, value, Q)),
            table -> batch(table, delete, new Get(other).setCheckExistenceOnly(true)),
            table -> {
              table.put(put);
              return table.get(get);
            },
            table -> {
              table.put(List.of(put));
              return table.get(new Get(key).readAllVersions());
            },
            table -> {
              table.delete(delete);
              table.delete(new Delete(other, 0));
              return table.exists(new Get(key).addFamily(E));
            },
            table -> {
              List<Delete> deletes = new ArrayList<>(List.of(delete));
              table.delete(deletes);
              return deletes;
            },
            table -> table.get(List.of(get, new Get(other), new Get(key).setFilter(filter))),
            table -> Arrays.toString(table.exists(List.of(get, new Get(other))))),
        List.of(
            table -> batch(table, put, increment, new Get(Q)),
            table -> batch(table, both, append),
            table -> batch(table, check.build(put), new Get(other)),
            table -> table.increment(increment),
            table -> table.incrementColumnValue(other, D, COUNTER, 1),
            table -> table.append(append),
            table -> table.append(new Append(append).setReturnResults(false)),
            table -> table.mutateRow(both),
            table -> table.mutateRow(RowMutations.of(List.of(increment, append))),
            table -> table.checkAndMutate(check.build(both)),
            table -> table.checkAndMutate(List.of(check.build(delete))),
            table ->
                table.checkAndMutate(
                    CheckAndMutate.newBuilder(other).ifNotExists(E, Q).build(increment)),
            table -> table.checkAndPut(key, E, Q, value, put),
            table -> table.checkAndMutate(key, E).ifNotExists().qualifier(Q).thenPut(put),
            table -> table.checkAndMutate(key, filter).thenDelete(delete)));
  }

  private static Object[] batch(Table table, Row... actions) throws Exception {
    var results = new Object[actions.length];
    table.batch(List.of(actions), results);
    return results;
  }

  private void compareScans(Twins twins, boolean onlySingleRows) throws Exception {
    // Enough rows for several pages of each bucket.
    List<byte[]> keys = IntStream.range(0, 6000).mapToObj(i -> Bytes.toBytes(i * 715_827)).toList();
    List<Put> puts =
        Stream.concat(keys.stream(), Stream.of(Bytes.toBytes("others")))
            .map(key -> new Put(key, 5).addColumn(D, Q, key))
            .toList();
    twins.plain().put(puts);
    try (var writer = cluster.sidekey().bufferedMutator(twins.keyed().getName())) {
      writer.mutate(puts);
    }
    for (Scan scan : scans(keys)) {
      if (onlySingleRows && !scan.isGetScan()) {
        assertRefused(table -> table.getScanner(scan), twins.keyed(), "keeps no order");
      } else {
        assertThat(twins.assertSame(scan)).as("%s", scan).isNotEqualTo(List.of());
      }
    }
  }

  private static List<Scan> scans(List<byte[]> keys) {
    var dice = new Dice();
    List<Scan> scans = new ArrayList<>();
    for (boolean reversed : new boolean[] {false, true}) {
      int low = dice.below(keys.size() / 2);
      byte[] start = keys.get(reversed ? low + 500 : low);
      byte[] stop = keys.get(reversed ? low : low + 500);
      List.of(
              new Scan().readAllVersions(),
              new Scan().setLimit(7),
              new Scan().withStartRow(start, false).withStopRow(stop, true),
              new Scan().withStartRow(start).withStopRow(stop),
              new Scan().withStartRow(start).withStopRow(start, true),
              new Scan().withStartRow(Bytes.head(start, 1)).setLimit(300),
              new Scan()
                  .withStartRow(Bytes.toBytes(reversed ? "othert" : "oth"))
                  .withStopRow(Bytes.toBytes(reversed ? "o1" : "oti"), true)
                  .setLimit(5),
              new Scan()
                  .withStopRow(stop)
                  .setFilter(new ValueFilter(CompareOperator.LESS, new BinaryComparator(start))))
          .forEach(scan -> scans.add(scan.setReversed(reversed)));
    }
    scans.add(new Scan().setStartStopRowForPrefixScan(new byte[] {(byte) 0xFF}));
    return scans;
  }

  private void compareQueriesByKey(Twins twins) throws IOException {
    List<String> all =
        Tables.keys(
            Tables.scan(cluster.connection().getTable(twins.plain().getName()), new Scan()));
    Query query = cluster.sidekey().query(twins.keyed().getName()).allowScan();

    assertThat(Tables.keys(query.scan()).stream().sorted())
        .isEqualTo(all.stream().sorted().toList());
    assertThat(Tables.keys(query.where(Column.key().in(List.of("others", "none"))).scan()))
        .containsExactly("others");
    assertThat(Tables.keys(query.where(Column.key().startsWith("other")).scan()))
        .containsExactlyInAnyOrderElementsOf(
            all.stream().filter(key -> key.startsWith("other")).toList());
  }

  private void checkThatFailuresNameTheCallersKeys(Table keyed) throws Exception {
    Put bad = new Put(Bytes.toBytes("bad")).addColumn(Bytes.toBytes("absent"), Q, Q);
    var writer = cluster.sidekey().bufferedMutator(keyed.getName());
    writer.mutate(bad);

    for (Operation failing :
        List.<Operation>of(
            table -> batch(table, bad),
            _ -> {
              writer.close();
              return writer;
            })) {
      assertThatThrownBy(() -> failing.applyTo(keyed))
          .isInstanceOfSatisfying(
              RetriesExhaustedWithDetailsException.class,
              failure -> assertThat(failure.getRow(0).getRow()).isEqualTo(bad.getRow()));
    }
  }

  @Test
  void aScanWithinAPrefixAsksOneBucket() throws Exception {
    try (Twins twins = Twins.create(cluster, KeyLayout.hashPrefix(2).regions(2))) {
      // The key "b" is shorter than the prefix, and "b1" is the least key after the group "b0".
      for (String key : List.of("b", "b0", "b0x", "b0y", "b1", "b1x")) {
        var put = new Put(Bytes.toBytes(key), 1).addColumn(D, Q, Q);
        twins.assertSame(key, table -> batch(table, put));
      }
      byte[] group = Bytes.toBytes("b0");
      byte[] next = Bytes.toBytes("b1");
      twins.assertSame(new Scan().withStartRow(group).withStopRow(next, true));
      twins.assertSame(new Scan().withStartRow(next).withStopRow(group, true).setReversed(true));
      twins.assertSame(new Scan().withStartRow(next, false).withStopRow(group).setReversed(true));
      twins.assertSame(new Scan().setStartStopRowForPrefixScan(Bytes.toBytes("b")));

      var scan = new Scan().setStartStopRowForPrefixScan(group).setScanMetricsEnabled(true);
      try (var rows = twins.keyed().getScanner(scan)) {
        assertThat(Tables.keys(rows)).containsExactly("b0", "b0x", "b0y");
        assertThat(rows.getScanMetrics().countOfRPCcalls).hasValue(1);
      }
    }
  }

  @Test
  void aTableThatIsCreatedAgainIsOpenedInItsNewLayout() throws Exception {
    TableName name = cluster.uniqueName("again");
    Sidekey sidekey = cluster.sidekey();
    assertThatThrownBy(() -> sidekey.table(name)).isInstanceOf(TableNotFoundException.class);

    sidekey.createTable(name, KeyLayout.hash().regions(2), "d");
    try (Table stored = cluster.connection().getTable(name)) {
      assertThatThrownBy(() -> stored.put(new Put(Bytes.toBytes("hello")).addColumn(D, Q, Q)))
          .hasMessageContainingAll("hash", "Ghello");
    }
    assertThat(storeHelloAndDrop(name)).containsExactly("Ghello");

    cluster
        .admin()
        .createTable(
            TableDescriptorBuilder.newBuilder(name)
                .setColumnFamily(Sidekey.dataFamily("d"))
                .build());
    assertThat(storeHelloAndDrop(name)).containsExactly("hello");

    sidekey.createTable(name, KeyLayout.reverse().regions(2), "d");
    assertThat(storeHelloAndDrop(name)).containsExactly("olleh");
  }

  /** Returns the stored keys. */
  private List<String> storeHelloAndDrop(TableName name) throws IOException {
    try (Table table = cluster.sidekey().table(name)) {
      table.put(new Put(Bytes.toBytes("hello")).addColumn(D, Q, Q));
    }
    List<String> keys = Tables.keys(Tables.scan(cluster.connection().getTable(name), new Scan()));
    cluster.admin().disableTable(name);
    cluster.admin().deleteTable(name);
    return keys;
  }

  private static void assertRefused(Operation operation, Table table, String reason) {
    assertThatThrownBy(() -> operation.applyTo(table))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(reason);
  }
}
