package dev.sidekey.client.table;

import com.google.protobuf.Descriptors;
import com.google.protobuf.Message;
import com.google.protobuf.Service;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.coprocessor.Batch;
import org.apache.hadoop.hbase.filter.CompareFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.ipc.CoprocessorRpcChannel;

/** A table whose keys are stored in some layout, as if it held the application's own. */
@SuppressWarnings("deprecation") // applications still call the older conditional writes
sealed class KeyedTable implements Table permits SaltedTable {
  private static final String STORED_KEYS_ONLY = "it deals in stored keys. Use Connection's own";

  private final Connection connection;
  private final Table stored;
  private final KeyLayout layout;
  private final Rekeyer toStored;
  private final Rekeyer toApplication;

  KeyedTable(Connection connection, Table stored, KeyLayout layout) {
    this.connection = connection;
    this.stored = stored;
    this.layout = layout;
    this.toStored = new Rekeyer(layout::storedKey);
    this.toApplication = new Rekeyer(layout::applicationKey);
  }

  @Override
  public Result get(Get get) throws IOException {
    return toApplication.result(stored.get(toStored.operation(get)));
  }

  @Override
  public Result[] get(List<Get> gets) throws IOException {
    Result[] results = toApplication.inFailures(() -> stored.get(toStored.operations(gets)));
    return Arrays.stream(results).map(toApplication::result).toArray(Result[]::new);
  }

  @Override
  public boolean exists(Get get) throws IOException {
    return stored.exists(toStored.operation(get));
  }

  @Override
  public boolean[] exists(List<Get> gets) throws IOException {
    return toApplication.inFailures(() -> stored.exists(toStored.operations(gets)));
  }

  @Override
  public ResultScanner getScanner(Scan scan) throws IOException {
    return new MergedScanner(() -> connection.getTable(getName()), scan, layout);
  }

  @Override
  public ResultScanner getScanner(byte[] family) throws IOException {
    return getScanner(new Scan().addFamily(family));
  }

  @Override
  public ResultScanner getScanner(byte[] family, byte[] qualifier) throws IOException {
    return getScanner(new Scan().addColumn(family, qualifier));
  }

  @Override
  public void put(Put put) throws IOException {
    stored.put(toStored.operation(put));
  }

  @Override
  public void put(List<Put> puts) throws IOException {
    toApplication.inFailuresOf(() -> stored.put(toStored.operations(puts)));
  }

  @Override
  public void delete(Delete delete) throws IOException {
    stored.delete(toStored.operation(delete));
  }

  /** As HBase does, this leaves in the list only the deletes that failed. */
  @Override
  public void delete(List<Delete> deletes) throws IOException {
    List<Delete> unapplied = toStored.operations(deletes);
    try {
      toApplication.inFailuresOf(() -> stored.delete(unapplied));
    } finally {
      deletes.clear();
      deletes.addAll(toApplication.operations(unapplied));
    }
  }

  /** The stored form of an operation that relies on HBase's lock on its row. */
  <R extends Row> R atomic(R operation) throws IOException {
    return toStored.operation(operation);
  }

  @Override
  public Result increment(Increment increment) throws IOException {
    return toApplication.result(stored.increment(atomic(increment)));
  }

  @Override
  public Result append(Append append) throws IOException {
    return toApplication.result(stored.append(atomic(append)));
  }

  @Override
  public Result mutateRow(RowMutations mutations) throws IOException {
    return toApplication.result(
        toApplication.inFailures(() -> stored.mutateRow(atomic(mutations))));
  }

  @Override
  public void batch(List<? extends Row> actions, Object[] results)
      throws IOException, InterruptedException {
    run(actions, results, (copies, outcomes) -> stored.batch(copies, outcomes));
  }

  @Override
  @SuppressWarnings("unchecked") // an outcome's copy is of its own class
  public <R> void batchCallback(
      List<? extends Row> actions, Object[] results, Batch.Callback<R> callback)
      throws IOException, InterruptedException {
    Batch.Callback<R> renaming =
        (region, row, outcome) ->
            callback.update(region, toApplication.key(row), (R) toApplication.outcome(outcome));
    run(actions, results, (copies, outcomes) -> stored.batchCallback(copies, outcomes, renaming));
  }

  private interface BatchCall {
    void run(List<Row> actions, Object[] outcomes) throws IOException, InterruptedException;
  }

  private void run(List<? extends Row> actions, Object[] results, BatchCall call)
      throws IOException, InterruptedException {
    List<Row> copies = toStored.operations(actions);
    // HBase lets callers who want no results pass null.
    Object[] outcomes = new Object[results == null ? actions.size() : results.length];
    try {
      call.run(copies, outcomes);
    } catch (RetriesExhaustedWithDetailsException e) {
      throw toApplication.failure(e);
    } finally {
      if (results != null) {
        Arrays.setAll(results, i -> toApplication.outcome(outcomes[i]));
      }
    }
  }

  @Override
  public CheckAndMutateResult checkAndMutate(CheckAndMutate conditional) throws IOException {
    return toApplication.result(
        toApplication.inFailures(() -> stored.checkAndMutate(atomic(conditional))));
  }

  @Override
  public List<CheckAndMutateResult> checkAndMutate(List<CheckAndMutate> conditionals)
      throws IOException {
    List<CheckAndMutate> copies = new ArrayList<>();
    for (CheckAndMutate conditional : conditionals) {
      copies.add(atomic(conditional));
    }
    List<CheckAndMutateResult> results = new ArrayList<>();
    toApplication
        .inFailures(() -> stored.checkAndMutate(copies))
        .forEach(result -> results.add(toApplication.result(result)));
    return results;
  }

  @Override
  public boolean checkAndMutate(
      byte[] row,
      byte[] family,
      byte[] qualifier,
      CompareOperator op,
      byte[] value,
      RowMutations mutations)
      throws IOException {
    return checkAndMutate(
            CheckAndMutate.newBuilder(row).ifMatches(family, qualifier, op, value).build(mutations))
        .isSuccess();
  }

  @Override
  public boolean checkAndMutate(
      byte[] row,
      byte[] family,
      byte[] qualifier,
      CompareFilter.CompareOp op,
      byte[] value,
      RowMutations mutations)
      throws IOException {
    return checkAndMutate(
        row, family, qualifier, CompareOperator.valueOf(op.name()), value, mutations);
  }

  @Override
  public CheckAndMutateBuilder checkAndMutate(byte[] row, byte[] family) {
    return new FluentCheck(this, row).onFamily(family);
  }

  @Override
  public CheckAndMutateWithFilterBuilder checkAndMutate(byte[] row, Filter filter) {
    return new FluentCheck(this, row).onFilter(filter);
  }

  @Override
  public RegionLocator getRegionLocator() throws IOException {
    throw Refusals.of("Table.getRegionLocator", STORED_KEYS_ONLY);
  }

  @Override
  public CoprocessorRpcChannel coprocessorService(byte[] row) {
    throw noEndpoints();
  }

  @Override
  public <T extends Service, R> Map<byte[], R> coprocessorService(
      Class<T> service, byte[] startKey, byte[] endKey, Batch.Call<T, R> call) {
    throw noEndpoints();
  }

  @Override
  public <T extends Service, R> void coprocessorService(
      Class<T> service,
      byte[] startKey,
      byte[] endKey,
      Batch.Call<T, R> call,
      Batch.Callback<R> callback) {
    throw noEndpoints();
  }

  @Override
  public <R extends Message> Map<byte[], R> batchCoprocessorService(
      Descriptors.MethodDescriptor method,
      Message request,
      byte[] startKey,
      byte[] endKey,
      R prototype) {
    throw noEndpoints();
  }

  @Override
  public <R extends Message> void batchCoprocessorService(
      Descriptors.MethodDescriptor method,
      Message request,
      byte[] startKey,
      byte[] endKey,
      R prototype,
      Batch.Callback<R> callback) {
    throw noEndpoints();
  }

  private static UnsupportedOperationException noEndpoints() {
    return new UnsupportedOperationException(
        Refusals.message("An Endpoint call", STORED_KEYS_ONLY + " Table"));
  }

  @Override
  public TableName getName() {
    return stored.getName();
  }

  @Override
  public Configuration getConfiguration() {
    return stored.getConfiguration();
  }

  @Override
  public TableDescriptor getDescriptor() throws IOException {
    return stored.getDescriptor();
  }

  @Override
  public long getRpcTimeout(TimeUnit unit) {
    return stored.getRpcTimeout(unit);
  }

  @Override
  public long getReadRpcTimeout(TimeUnit unit) {
    return stored.getReadRpcTimeout(unit);
  }

  @Override
  public long getWriteRpcTimeout(TimeUnit unit) {
    return stored.getWriteRpcTimeout(unit);
  }

  @Override
  public long getOperationTimeout(TimeUnit unit) {
    return stored.getOperationTimeout(unit);
  }

  @Override
  public void setReadRpcTimeout(int millis) {
    stored.setReadRpcTimeout(millis);
  }

  @Override
  public void setWriteRpcTimeout(int millis) {
    stored.setWriteRpcTimeout(millis);
  }

  @Override
  public void setOperationTimeout(int millis) {
    stored.setOperationTimeout(millis);
  }

  @Override
  public Map<String, byte[]> getRequestAttributes() {
    return VersionedProperties.getRequestAttributes(stored);
  }

  @Override
  public void close() throws IOException {
    stored.close();
  }
}
