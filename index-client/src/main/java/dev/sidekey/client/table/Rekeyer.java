package dev.sidekey.client.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.OperationWithAttributes;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.util.Bytes;

/** Copies HBase's operations and results under another row key, keeping all else about them. */
record Rekeyer(UnaryOperator<byte[]> rename) {
  byte[] key(byte[] key) {
    return rename.apply(key);
  }

  @SuppressWarnings("unchecked") // each copy is of the same HBase class as its original
  <R extends Row> R operation(R operation) throws IOException {
    byte[] key = key(operation.getRow());
    if (operation instanceof Mutation mutation) {
      return (R) mutation(mutation, key);
    } else if (operation instanceof Get get) {
      return (R) get(get, key);
    } else if (operation instanceof RowMutations mutations) {
      return (R) new RowMutations(key).add(operations(mutations.getMutations()));
    } else if (operation instanceof CheckAndMutate conditional) {
      return (R) conditional(conditional, key);
    }
    throw unknown(operation);
  }

  <R extends Row> List<R> operations(List<? extends R> operations) throws IOException {
    List<R> copies = new ArrayList<>(operations.size());
    for (R operation : operations) {
      copies.add(operation(operation));
    }
    return copies;
  }

  Result result(Result result) {
    // HBase gives null for an Append or Increment that asked for no results.
    if (result == null || result.isEmpty()) {
      return result;
    }
    Result copy =
        Result.create(
            cells(result.listCells(), key(result.getRow())),
            null,
            result.isStale(),
            result.mayHaveMoreCellsInRow());
    // Given to create, this would take the place of the cells.
    copy.setExists(result.getExists());
    VersionedProperties.copyMetrics(result, copy);
    return copy;
  }

  CheckAndMutateResult result(CheckAndMutateResult outcome) {
    var copy = new CheckAndMutateResult(outcome.isSuccess(), result(outcome.getResult()));
    VersionedProperties.copyMetrics(outcome, copy);
    return copy;
  }

  /** What a batch gives for one action: a result of either kind, or a failure. */
  Object outcome(Object outcome) {
    if (outcome instanceof Result result) {
      return result(result);
    }
    return outcome instanceof CheckAndMutateResult result ? result(result) : outcome;
  }

  interface Call<T> {
    T call() throws IOException;
  }

  interface Step {
    void run() throws IOException;
  }

  /** Makes the call, and renames the operations in its {@link #failure}. */
  <T> T inFailures(Call<T> call) throws IOException {
    try {
      return call.call();
    } catch (RetriesExhaustedWithDetailsException e) {
      throw failure(e);
    }
  }

  void inFailuresOf(Step step) throws IOException {
    inFailures(() -> {
      step.run();
      return step;
    });
  }

  /** Callers send the failed operations again, so these must bear the keys that they gave. */
  RetriesExhaustedWithDetailsException failure(RetriesExhaustedWithDetailsException failure) {
    List<Row> failed = new ArrayList<>();
    List<String> servers = new ArrayList<>();
    try {
      for (int i = 0; i < failure.getNumExceptions(); i++) {
        failed.add(operation(failure.getRow(i)));
        servers.add(failure.getHostnamePort(i));
      }
    } catch (IOException e) {
      throw new IllegalStateException("An operation that was sent cannot be copied back", e);
    }
    return new RetriesExhaustedWithDetailsException(failure.getCauses(), failed, servers);
  }

  private static Mutation mutation(Mutation mutation, byte[] key) throws IOException {
    NavigableMap<byte[], List<Cell>> families = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    mutation.getFamilyCellMap().forEach((family, cells) -> families.put(family, cells(cells, key)));
    long timestamp = mutation.getTimestamp();
    Mutation copy;
    if (mutation instanceof Put) {
      copy = new Put(key, timestamp, families);
    } else if (mutation instanceof Delete) {
      copy = new Delete(key, timestamp, families);
    } else if (mutation instanceof Increment increment) {
      copy =
          new Increment(key, timestamp, families)
              .setTimeRange(increment.getTimeRange().getMin(), increment.getTimeRange().getMax());
    } else if (mutation instanceof Append append) {
      copy =
          new Append(key, timestamp, families)
              .setTimeRange(append.getTimeRange().getMin(), append.getTimeRange().getMax());
    } else {
      throw unknown(mutation);
    }
    copy.setDurability(mutation.getDurability());
    return withAttributesOf(mutation, copy);
  }

  private static Get get(Get get, byte[] key) throws IOException {
    Refusals.checkForOneRow(get.getFilter());
    Get copy =
        new Get(key)
            .setFilter(get.getFilter())
            .setReplicaId(get.getReplicaId())
            .setConsistency(get.getConsistency())
            .setCacheBlocks(get.getCacheBlocks())
            .readVersions(get.getMaxVersions())
            .setMaxResultsPerColumnFamily(get.getMaxResultsPerColumnFamily())
            .setRowOffsetPerColumnFamily(get.getRowOffsetPerColumnFamily())
            .setTimeRange(get.getTimeRange().getMin(), get.getTimeRange().getMax())
            .setCheckExistenceOnly(get.isCheckExistenceOnly());
    VersionedProperties.copyMetricsEnabled(get, copy);
    if (get.getLoadColumnFamiliesOnDemandValue() != null) {
      copy.setLoadColumnFamiliesOnDemand(get.doLoadColumnFamiliesOnDemand());
    }
    copy.getFamilyMap().putAll(get.getFamilyMap());
    copy.getColumnFamilyTimeRange().putAll(get.getColumnFamilyTimeRange());
    return withAttributesOf(get, copy);
  }

  private CheckAndMutate conditional(CheckAndMutate original, byte[] key) throws IOException {
    CheckAndMutate.Builder copy = CheckAndMutate.newBuilder(key).timeRange(original.getTimeRange());
    VersionedProperties.copyMetricsEnabled(original, copy);
    if (original.hasFilter()) {
      Refusals.checkForOneRow(original.getFilter());
      copy.ifMatches(original.getFilter());
    } else {
      copy.ifMatches(
          original.getFamily(),
          original.getQualifier(),
          original.getCompareOp(),
          original.getValue());
    }
    Row action = operation(original.getAction());
    if (action instanceof Put put) {
      return copy.build(put);
    } else if (action instanceof Delete delete) {
      return copy.build(delete);
    } else if (action instanceof Increment increment) {
      return copy.build(increment);
    }
    return action instanceof Append append ? copy.build(append) : copy.build((RowMutations) action);
  }

  /** TTL, visibility, ACLs and isolation level are all attributes. */
  private static <O extends OperationWithAttributes> O withAttributesOf(O original, O copy) {
    original.getAttributesMap().forEach(copy::setAttribute);
    copy.setPriority(original.getPriority());
    return copy;
  }

  @SuppressWarnings("deprecation") // HBase 2 has no other way to a cell's tags
  private static List<Cell> cells(List<Cell> cells, byte[] key) {
    List<Cell> copies = new ArrayList<>(cells.size());
    for (Cell cell : cells) {
      copies.add(
          new KeyValue(
              key,
              0,
              key.length,
              cell.getFamilyArray(),
              cell.getFamilyOffset(),
              cell.getFamilyLength(),
              cell.getQualifierArray(),
              cell.getQualifierOffset(),
              cell.getQualifierLength(),
              cell.getTimestamp(),
              KeyValue.Type.codeToType(cell.getTypeByte()),
              cell.getValueArray(),
              cell.getValueOffset(),
              cell.getValueLength(),
              cell.getTagsArray(),
              cell.getTagsOffset(),
              cell.getTagsLength()));
    }
    return copies;
  }

  private static IOException unknown(Row operation) {
    return Refusals.of(operation.getClass().getSimpleName(), "its row key cannot be replaced");
  }
}
