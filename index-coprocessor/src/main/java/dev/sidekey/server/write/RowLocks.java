package dev.sidekey.server.write;

import dev.sidekey.server.hbase.Activity;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Exclusive locks on rows, since HBase lets plain puts to one row run side by side. They are taken
 * after HBase's own and in key order, so they cannot deadlock.
 */
final class RowLocks {
  static final long TIMEOUT_MILLIS = 30_000;

  private final ConcurrentMap<ByteBuffer, Activity> owners = new ConcurrentHashMap<>();

  /** Locks the {@code sortedRows} until {@code write} ends. */
  void lock(Activity write, Collection<byte[]> sortedRows) throws IOException {
    List<ByteBuffer> locked = new ArrayList<>(sortedRows.size());
    write.addEndAction(() -> locked.forEach(owners::remove));
    for (byte[] row : sortedRows) {
      ByteBuffer key = ByteBuffer.wrap(row);
      for (Activity owner = owners.putIfAbsent(key, write);
          owner != null;
          owner = owners.putIfAbsent(key, write)) {
        if (owner.isOnCurrentThread()) {
          endEarlierWrite(owner, write, row);
        } else {
          owner.awaitEnd(TIMEOUT_MILLIS);
        }
      }
      locked.add(key);
    }
  }

  /** The thread's {@code earlier} write is complete, unless it is a mini-batch around this one. */
  private static void endEarlierWrite(Activity earlier, Activity write, byte[] row)
      throws DoNotRetryIOException {
    Activity.Operation miniBatch = Activity.Operation.MINI_BATCH;
    if (earlier.getOperation() == miniBatch
        && miniBatch.countFrames(Thread.currentThread())
            > (write.getOperation() == miniBatch ? 1 : 0)) {
      throw new DoNotRetryIOException(
          "A coprocessor writes an indexed column of row "
              + Bytes.toStringBinary(row)
              + " while HBase is logging another write to that row; write it in preBatchMutate or"
              + " postPut instead");
    }
    earlier.end();
  }
}
