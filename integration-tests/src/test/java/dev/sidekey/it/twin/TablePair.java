package dev.sidekey.it.twin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Query;
import dev.sidekey.client.Verification;
import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.Dice;
import dev.sidekey.it.Rows;
import dev.sidekey.it.model.Probe;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A table with indexes, and its twin without Sidekey.
 *
 * @param connection the one through which operations are compared
 */
record TablePair(Cluster cluster, Connection connection, TableName indexed, TableName plain) {
  private static final Logger LOG = LoggerFactory.getLogger(TablePair.class);

  /** Creates the plain table of {@code descriptor}, and a copy with indexes. */
  static TablePair create(Cluster cluster, Connection connection, TableDescriptor descriptor)
      throws IOException {
    TableName indexed = cluster.uniqueName("indexed");
    cluster
        .sidekey()
        .createTable(
            TableDescriptorBuilder.copy(indexed, descriptor),
            KeyLayout.plain(),
            List.of(),
            TwinSchema.INDEXES);
    cluster.admin().createTable(descriptor);
    return new TablePair(cluster, connection, indexed, descriptor.getTableName());
  }

  /** Both tables must return the same result, or throw the same class of exception. */
  Operation.Outcome assertSameOutcome(Operation operation) throws Exception {
    LOG.info("On {} and {}: {}", plain, indexed, operation.description());
    Operation.Outcome expected = apply(operation, plain);
    Operation.Outcome actual = apply(operation, indexed);
    try {
      assertThat(actual.value())
          .as("%s on %s, with -Dseed=%d", operation.description(), indexed, Dice.SEED)
          .isEqualTo(expected.value());
    } catch (AssertionError e) {
      for (Operation.Outcome outcome : List.of(expected, actual)) {
        if (outcome.failure() != null) {
          e.addSuppressed(outcome.failure());
        }
      }
      throw e;
    }
    return expected;
  }

  /** Like {@link #assertSameOutcome}, for an operation that must not throw. */
  void assertSameSuccess(Operation operation) throws Exception {
    Exception failure = assertSameOutcome(operation).failure();
    if (failure != null) {
      throw new AssertionError(operation.description() + " failed on both tables", failure);
    }
  }

  /** Compares all stored cells of the tables, and the index queries with a scan. */
  void assertSameContents() throws Exception {
    assertSameSuccess(ReadGenerator.toOperation(new Scan().readAllVersions().setRaw(true)));
    assertSameSuccess(ReadGenerator.toOperation(new Scan().readAllVersions()));
    List<Result> rows = Rows.scan(cluster.connection().getTable(indexed), new Scan());
    Query query = cluster.sidekey().query(indexed);
    for (Probe probe : TwinSchema.PROBES) {
      for (Probe.Form form : probe.forms()) {
        assertThat(probe.ask(form, query))
            .as("%s of %s on %s, with -Dseed=%d", form, probe, indexed, Dice.SEED)
            .isEqualTo(probe.expected(form, rows));
      }
      assertThat(probe.count(query))
          .as("count of %s on %s, with -Dseed=%d", probe, indexed, Dice.SEED)
          .isEqualTo(rows.stream().filter(probe.matches()).count());
    }
  }

  void assertIndexesConsistent() throws IOException {
    cluster.awaitIndexes(indexed);
    for (Index index : TwinSchema.INDEXES) {
      Verification verification = cluster.sidekey().verify(indexed, index.name());
      assertThat(verification.isConsistent()).as("%s", verification).isTrue();
    }
  }

  /**
   * Waits for what would make the stored versions depend on timing: a compaction that is queued or
   * running, and a reader at an old read point, for which a flush keeps versions.
   */
  void awaitIdle() throws Exception {
    for (TableName table : List.of(plain, indexed)) {
      Await.until(
          table + " has no compaction and no old reader",
          () -> cluster.regions(table).stream().allMatch(this::isIdle));
    }
  }

  private boolean isIdle(HRegion region) {
    return region.getSmallestReadPoint() == region.getMVCC().getReadPoint()
        && region.getCompactionState() == CompactionState.NONE
        && cluster.servers().live().stream()
            .noneMatch(server ->
                region.getStores().stream()
                    .anyMatch(server.getCompactSplitThread()::isUnderCompaction));
  }

  private Operation.Outcome apply(Operation operation, TableName name) throws Exception {
    // Two writes in one millisecond would share a server timestamp in only one of the tables.
    Thread.sleep(1);
    try (Table table = connection.getTable(name)) {
      return operation.applyTo(table);
    }
  }
}
