package dev.sidekey.it.twin;

import static dev.sidekey.it.twin.TwinSchema.CITY;
import static dev.sidekey.it.twin.TwinSchema.TAGS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Dice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.regionserver.DelimitedKeyPrefixRegionSplitPolicy;
import org.apache.hadoop.hbase.regionserver.KeyPrefixRegionSplitPolicy;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * An indexed table must behave as its unindexed twin does. A round is some random reads and writes
 * and one admin call. The property {@code twin.rounds} sets the rounds for each table setting, and
 * {@code seed} the random choices. By default each admin call is made under one setting; with 14
 * rounds, under all. The cluster's log lists every operation.
 */
@ClusterTest
class TwinTest {
  private static final int ROUND_COUNT = Integer.getInteger("twin.rounds", 2);
  private static final int OPERATIONS_PER_ROUND = 50;
  private static final int PREFIX_LENGTH = 3;

  @AutoClose private final Connection connection;

  TwinTest(Cluster cluster) throws IOException {
    // A batch on a disabled table uses all of its retries.
    var settings = new Configuration(cluster.configuration());
    settings.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 5);
    connection = ConnectionFactory.createConnection(settings);
  }

  /** Each setting continues in one shuffled sequence of the admin calls. */
  static Stream<Arguments> createScenarios() {
    Dice dice = new Dice();
    List<AdminCalls.Kind> kinds = new ArrayList<>(List.of(AdminCalls.Kind.values()));
    Collections.shuffle(kinds, dice.random());
    List<Arguments> scenarios = new ArrayList<>();
    for (TableSetting setting : TableSetting.values()) {
      List<AdminCalls.Kind> calls = new ArrayList<>();
      for (int round = 0; round < ROUND_COUNT; round++) {
        calls.add(kinds.getFirst());
        Collections.rotate(kinds, -1);
      }
      scenarios.add(Arguments.of(setting, calls, dice.split()));
    }
    return scenarios.stream();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("createScenarios")
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void operationsHaveTheSameOutcomes(
      TableSetting setting, List<AdminCalls.Kind> calls, Dice dice, Cluster cluster)
      throws Exception {
    TablePair tables =
        TablePair.create(
            cluster, connection, setting.createDescriptor(cluster.uniqueName("plain")));
    Workload workload = new Workload(tables, dice);
    AdminCalls admin = new AdminCalls(tables, workload, dice);

    workload.loadRows();
    for (AdminCalls.Kind call : calls) {
      workload.runOperations(OPERATIONS_PER_ROUND);
      tables.assertSameContents();
      admin.run(call);
      tables.assertSameContents();
    }
    workload.runOperations(OPERATIONS_PER_ROUND);
    tables.assertSameContents();

    tables.assertIndexesConsistent();
    assertThat(workload.getFailureCount()).isPositive().isLessThan(workload.getSuccessCount());
  }

  /** The data compresses well, so the index family is the largest store of the indexed table. */
  @ParameterizedTest
  @ValueSource(
      classes = {KeyPrefixRegionSplitPolicy.class, DelimitedKeyPrefixRegionSplitPolicy.class})
  void splitPolicyChoosesAWholePrefix(Class<?> policy, Cluster cluster) throws Exception {
    var descriptor =
        TableDescriptorBuilder.newBuilder(
                TableSetting.DEFAULTS.createDescriptor(cluster.uniqueName("plain")))
            .setRegionSplitPolicyClassName(policy.getName())
            .setValue(KeyPrefixRegionSplitPolicy.PREFIX_LENGTH_KEY, Integer.toString(PREFIX_LENGTH))
            .setValue(DelimitedKeyPrefixRegionSplitPolicy.DELIMITER_KEY, "-");
    for (String family : TwinSchema.FAMILIES) {
      descriptor.modifyColumnFamily(
          ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(family))
              .setBlocksize(4096)
              .setCompressionType(Compression.Algorithm.GZ)
              .build());
    }
    TablePair tables = TablePair.create(cluster, connection, descriptor.build());
    List<Put> puts = new ArrayList<>();
    for (int row = 0; row < 900; row++) {
      Put put = new Put(Bytes.toBytes("p%02d-%04d".formatted(row / 100, row)));
      put.addColumn(
          TAGS.family(), TAGS.qualifier(), Bytes.toBytes("[\"u\",\"v\",\"w\",\"x\",\"y\"]"));
      puts.add(CITY.column().addTo(put, "Lyon"));
    }
    tables.assertSameSuccess(Operation.ofVoid("load", table -> table.put(puts)));

    Operation split =
        new Operation(
            "length of the split point that the policy chooses",
            table -> {
              cluster.flush(table.getName());
              cluster.admin().split(table.getName());
              Await.until(
                  "the region is split", () -> cluster.regions(table.getName()).size() == 2);
              return cluster
                  .regions(table.getName())
                  .getLast()
                  .getRegionInfo()
                  .getStartKey()
                  .length;
            });

    assertThat(tables.assertSameOutcome(split).value()).isEqualTo(PREFIX_LENGTH);
    tables.awaitIdle();
    tables.assertSameContents();
  }
}
