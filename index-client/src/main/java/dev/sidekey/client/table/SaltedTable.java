package dev.sidekey.client.table;

import dev.sidekey.schema.KeyLayout;
import dev.sidekey.shaded.guava.base.Throwables;
import dev.sidekey.shaded.guava.collect.Lists;
import dev.sidekey.shaded.guava.primitives.Booleans;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.coprocessor.Batch;

/** A randomly salted table. A key has no fixed stored key, so all goes through a SaltedBatch. */
final class SaltedTable extends KeyedTable {
  private final Table stored;
  private final KeyLayout layout;

  SaltedTable(Connection connection, Table stored, KeyLayout layout) {
    super(connection, stored, layout);
    this.stored = stored;
    this.layout = layout;
  }

  @Override
  public Result get(Get get) throws IOException {
    return runOne(get);
  }

  @Override
  public Result[] get(List<Get> gets) throws IOException {
    Object[] rows = new Object[gets.size()];
    batch(gets, rows);
    return Arrays.copyOf(rows, rows.length, Result[].class);
  }

  @Override
  public boolean exists(Get get) throws IOException {
    return get(forExistence(get)).getExists();
  }

  @Override
  public boolean[] exists(List<Get> gets) throws IOException {
    Result[] rows = get(gets.stream().map(SaltedTable::forExistence).toList());
    return Booleans.toArray(Lists.transform(Arrays.asList(rows), Result::getExists));
  }

  @Override
  public void put(Put put) throws IOException {
    runOne(put);
  }

  @Override
  public void put(List<Put> puts) throws IOException {
    SaltedBatch.run(stored, layout, puts).throwFailures();
  }

  @Override
  public void delete(Delete delete) throws IOException {
    runOne(delete);
  }

  @Override
  public void delete(List<Delete> deletes) throws IOException {
    List<Delete> given = new ArrayList<>(deletes);
    SaltedBatch batch = SaltedBatch.run(stored, layout, given);
    deletes.clear();
    for (int i = 0; i < given.size(); i++) {
      if (batch.outcomes()[i] instanceof Throwable) {
        deletes.add(given.get(i));
      }
    }
    batch.throwFailures();
  }

  @Override
  public void batch(List<? extends Row> actions, Object[] results) throws IOException {
    if (results != null && results.length != actions.size()) {
      throw new IllegalArgumentException("There must be as many results as actions");
    }
    SaltedBatch batch = SaltedBatch.run(stored, layout, actions);
    if (results != null) {
      Arrays.setAll(results, i -> batch.outcomes()[i]);
    }
    batch.throwFailures();
  }

  @Override
  public <R> void batchCallback(
      List<? extends Row> actions, Object[] results, Batch.Callback<R> callback)
      throws IOException {
    throw Refusals.of(
        "Table.batchCallback", "under random-salt no one region answers an action. Use batch");
  }

  @Override
  <R extends Row> R atomic(R operation) throws IOException {
    throw SaltedBatch.notAtomic(operation);
  }

  private Result runOne(Row action) throws IOException {
    Object outcome = SaltedBatch.run(stored, layout, List.of(action)).outcomes()[0];
    if (outcome instanceof Throwable failure) {
      Throwables.throwIfInstanceOf(failure, IOException.class);
      throw new IOException(failure);
    }
    return (Result) outcome;
  }

  private static Get forExistence(Get get) {
    return new Get(get).setCheckExistenceOnly(true);
  }
}
