package dev.sidekey.client.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Consistency;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.IsolationLevel;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.MutationProto;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

/** An operation and its copy are compared as HBase would send them. */
class RekeyerTest {
  private static final byte[] KEY = Bytes.toBytes("hello");
  private static final byte[] STORED = Bytes.toBytesBinary("\\x47hello");
  private static final byte[] D = Bytes.toBytes("d");
  private static final byte[] E = Bytes.toBytes("e");
  private static final byte[] F = Bytes.toBytes("f");

  private final Rekeyer rekeyer = new Rekeyer(KeyLayout.hash()::storedKey);

  @Test
  void mutationsKeepEverythingButTheirKey() throws IOException {
    List<Mutation> originals = mutations(KEY);
    List<Mutation> copies = rekeyer.operations(originals);

    assertThat(copies)
        .map(RekeyerTest::sent)
        .isEqualTo(mutations(STORED).stream().map(RekeyerTest::sent).toList());
    assertThat(copies).map(Mutation::getPriority).containsOnly(7);
    assertThat(originals)
        .map(RekeyerTest::sent)
        .isEqualTo(mutations(KEY).stream().map(RekeyerTest::sent).toList());
  }

  @Test
  void aGetKeepsEverythingButItsKey() throws IOException {
    Get copy = rekeyer.operation(get(KEY));

    assertThat(ProtobufUtil.toGet(copy)).isEqualTo(ProtobufUtil.toGet(get(STORED)));
    assertThat(copy.getReplicaId()).isEqualTo(1);
  }

  private static List<Mutation> mutations(byte[] key) throws IOException {
    List<Mutation> mutations =
        List.of(
            new Put(key, 5).addColumn(D, E, F).addColumn(E, D, 9, F).setTTL(1000),
            new Delete(key, 5),
            new Delete(key).addColumn(D, E).addColumns(D, F, 3).addFamily(E).addFamilyVersion(F, 4),
            new Increment(key).addColumn(D, E, 2).setTimeRange(1, 8).setReturnResults(false),
            new Append(key).addColumn(D, E, F).setTimeRange(2, 9));
    mutations.forEach(mutation ->
        mutation.setDurability(Durability.FSYNC_WAL).setAttribute("mine", F).setPriority(7));
    return mutations;
  }

  private static MutationProto sent(Mutation mutation) {
    try {
      return ProtobufUtil.toMutation(
          MutationProto.MutationType.valueOf(
              mutation.getClass().getSimpleName().toUpperCase(Locale.ROOT)),
          mutation);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private static Get get(byte[] key) throws IOException {
    return new Get(key)
        .addColumn(D, E)
        .addFamily(F)
        .readVersions(3)
        .setTimeRange(1, 8)
        .setColumnFamilyTimeRange(F, 2, 5)
        .setFilter(new KeyOnlyFilter())
        .setCacheBlocks(false)
        .setMaxResultsPerColumnFamily(4)
        .setRowOffsetPerColumnFamily(2)
        .setCheckExistenceOnly(true)
        .setLoadColumnFamiliesOnDemand(true)
        .setConsistency(Consistency.TIMELINE)
        .setReplicaId(1)
        .setIsolationLevel(IsolationLevel.READ_UNCOMMITTED);
  }
}
