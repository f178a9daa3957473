package dev.sidekey.client.table;

import static dev.sidekey.shaded.guava.base.Preconditions.checkState;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.BufferedMutatorParams;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableBuilder;
import org.jspecify.annotations.Nullable;

/** Buffered writes to a randomly salted table. Buckets are chosen as the buffer is sent. */
final class SaltedMutator extends ConfiguredMutator {
  /** Never written to. It fills in what the caller's settings leave to the configuration. */
  private final BufferedMutator settings;

  private final Table stored;
  private final KeyLayout layout;
  private final ExceptionListener listener;
  private final int maxMutations;
  private final List<Mutation> buffer = new ArrayList<>();
  private long bufferedBytes;
  private boolean closed;

  /** What a timed flush failed with, for the caller's next call. */
  private @Nullable IOException unreported;

  SaltedMutator(Connection connection, BufferedMutatorParams params, KeyLayout layout)
      throws IOException {
    TableBuilder table = connection.getTableBuilder(params.getTableName(), params.getPool());
    VersionedProperties.copyRequestAttributes(params, table);
    if (params.getRpcTimeout() >= 0) {
      table.setReadRpcTimeout(params.getRpcTimeout()).setWriteRpcTimeout(params.getRpcTimeout());
    }
    if (params.getOperationTimeout() >= 0) {
      table.setOperationTimeout(params.getOperationTimeout());
    }
    this.settings = connection.getBufferedMutator(params);
    this.stored = table.build();
    this.layout = layout;
    this.listener = params.getListener();
    // HBase's own mutator does not tell this setting.
    int requestedMaxMutations = VersionedProperties.getMaxMutations(params);
    this.maxMutations =
        requestedMaxMutations >= 0
            ? requestedMaxMutations
            : connection.getConfiguration().getInt("hbase.client.write.buffer.maxmutations", 0);
  }

  @Override
  BufferedMutator settings() {
    return settings;
  }

  @Override
  public void mutate(Mutation mutation) throws IOException {
    mutate(List.of(mutation));
  }

  @Override
  public synchronized void mutate(List<? extends Mutation> mutations) throws IOException {
    checkState(!closed, "The BufferedMutator is closed");
    for (Mutation mutation : mutations) {
      SaltedBatch.check(mutation);
    }
    boolean wasEmpty = buffer.isEmpty();
    buffer.addAll(mutations);
    bufferedBytes += mutations.stream().mapToLong(Mutation::heapSize).sum();
    if (unreported != null
        || bufferedBytes > getWriteBufferSize()
        || (maxMutations > 0 && buffer.size() >= maxMutations)) {
      flush();
    } else if (wasEmpty) {
      startTimer();
    }
  }

  @Override
  public synchronized void flush() throws IOException {
    try {
      send();
    } catch (IOException e) {
      remember(e);
    }
    IOException failure = unreported;
    unreported = null;
    if (failure != null) {
      throw failure;
    }
  }

  private void send() throws IOException {
    if (buffer.isEmpty()) {
      return;
    }
    List<Mutation> mutations = List.copyOf(buffer);
    buffer.clear();
    bufferedBytes = 0;
    try {
      SaltedBatch.run(stored, layout, mutations).throwFailures();
    } catch (RetriesExhaustedWithDetailsException e) {
      listener.onException(e, this);
    }
  }

  private void remember(IOException failure) {
    if (unreported == null) {
      unreported = failure;
    } else {
      unreported.addSuppressed(failure);
    }
  }

  private void startTimer() {
    long millis = getWriteBufferPeriodicFlushTimeoutMs();
    if (millis > 0) {
      CompletableFuture.delayedExecutor(millis, MILLISECONDS, Workers.POOL).execute(this::onTimer);
    }
  }

  private synchronized void onTimer() {
    try {
      send();
    } catch (IOException e) {
      remember(e);
    } catch (RuntimeException e) {
      remember(new IOException("A timed flush failed", e));
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    try (settings;
        stored) {
      flush();
    }
  }

  @Override
  public synchronized void setWriteBufferPeriodicFlush(long timeoutMillis, long tickMillis) {
    settings.setWriteBufferPeriodicFlush(timeoutMillis, tickMillis);
    startTimer();
  }

  @Override
  @SuppressWarnings("deprecation") // an open Table has no other way
  public synchronized void setRpcTimeout(int millis) {
    stored.setReadRpcTimeout(millis);
    stored.setWriteRpcTimeout(millis);
  }

  @Override
  @SuppressWarnings("deprecation")
  public synchronized void setOperationTimeout(int millis) {
    stored.setOperationTimeout(millis);
  }
}
