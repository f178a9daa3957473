package dev.sidekey.embedded;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.conf.Configuration;

/**
 * Ends one HBase's writes to its directory. A stopping server interrupts its thread pools without
 * waiting for them, and file operations ignore interrupts, so a task can outlive its server. To
 * such a task a closed fence is the same as a kill of the process, from which HBase recovers.
 */
final class WriteFence implements Closeable {
  /**
   * Hadoop creates file systems from a {@link Configuration}, which holds the id under this key.
   */
  private static final String ID_KEY = "sidekey.embedded.fence.id";

  private static final Map<String, WriteFence> OPEN_FENCES = new ConcurrentHashMap<>();

  private final String id;
  private final ReadWriteLock lock = new ReentrantReadWriteLock();

  private WriteFence(String id) {
    this.id = id;
  }

  /** Opens a fence for each {@link DirectFileSystem} that is created from {@code settings}. */
  static WriteFence open(Configuration settings) {
    WriteFence fence = new WriteFence(UUID.randomUUID().toString());
    OPEN_FENCES.put(fence.id, fence);
    settings.set(ID_KEY, fence.id);
    return fence;
  }

  /**
   * Returns the fence that {@code settings} name, or a closed one if that is no longer open. If
   * they name none, the fence never closes.
   */
  static WriteFence find(Configuration settings) {
    String id = settings.get(ID_KEY, "");
    return OPEN_FENCES.getOrDefault(id, new WriteFence(id));
  }

  /** Runs {@code operation} on {@code path}, or throws if the fence is closed. */
  <T> T runWrite(Object path, IOSupplier<T> operation) throws IOException {
    lock.readLock().lock();
    try {
      if (!id.isEmpty() && !OPEN_FENCES.containsKey(id)) {
        throw new IOException("Cannot write to " + path + ": its embedded HBase is closed");
      }
      return operation.get();
    } finally {
      lock.readLock().unlock();
    }
  }

  /** Waits for the operations in progress, and rejects all later ones. */
  @Override
  public void close() {
    lock.writeLock().lock();
    try {
      OPEN_FENCES.remove(id);
    } finally {
      lock.writeLock().unlock();
    }
  }
}
