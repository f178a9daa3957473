package dev.sidekey.client.table;

import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.BufferedMutatorParams;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Mutation;

/** Buffered writes to a table whose layout gives each key one stored key. */
final class KeyedMutator extends ConfiguredMutator {
  private final BufferedMutator stored;
  private final Rekeyer toStored;

  @SuppressWarnings("deprecation") // clone is the only way to copy the settings
  KeyedMutator(Connection connection, BufferedMutatorParams params, KeyLayout layout)
      throws IOException {
    Rekeyer toApplication = new Rekeyer(layout::applicationKey);
    ExceptionListener listener = params.getListener();
    toStored = new Rekeyer(layout::storedKey);
    stored =
        connection.getBufferedMutator(
            params
                .clone() // which leaves out the timeouts
                .rpcTimeout(params.getRpcTimeout())
                .operationTimeout(params.getOperationTimeout())
                .listener((failure, unused) ->
                    listener.onException(toApplication.failure(failure), this)));
  }

  @Override
  BufferedMutator settings() {
    return stored;
  }

  @Override
  public void mutate(Mutation mutation) throws IOException {
    stored.mutate(toStored.operation(mutation));
  }

  @Override
  public void mutate(List<? extends Mutation> mutations) throws IOException {
    stored.mutate(toStored.<Mutation>operations(mutations));
  }

  @Override
  public void flush() throws IOException {
    stored.flush();
  }

  @Override
  public void close() throws IOException {
    stored.close();
  }

  @Override
  public void setWriteBufferPeriodicFlush(long timeoutMillis, long tickMillis) {
    stored.setWriteBufferPeriodicFlush(timeoutMillis, tickMillis);
  }

  @Override
  public void setRpcTimeout(int millis) {
    stored.setRpcTimeout(millis);
  }

  @Override
  public void setOperationTimeout(int millis) {
    stored.setOperationTimeout(millis);
  }
}
