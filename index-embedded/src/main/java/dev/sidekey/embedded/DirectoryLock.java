package dev.sidekey.embedded;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a directory to one HBase. The system releases it however the process ends. */
final class DirectoryLock implements Closeable {
  /** Closing any channel on a file drops the process's lock, so we must never open a second. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path directory;
  private final FileChannel channel;

  private DirectoryLock(Path directory) throws IOException {
    this.directory = directory;
    this.channel = FileChannel.open(directory.resolve("hbase.lock"), CREATE, WRITE);
  }

  static DirectoryLock acquire(Path realDirectory) throws IOException {
    if (!HELD.add(realDirectory)) {
      throw new DirectoryInUseException(realDirectory);
    }
    DirectoryLock lock = null;
    try {
      lock = new DirectoryLock(realDirectory);
      if (lock.channel.tryLock() == null) {
        throw new DirectoryInUseException(realDirectory);
      }
      return lock;
    } catch (IOException e) {
      if (lock != null) {
        lock.channel.close();
      }
      HELD.remove(realDirectory);
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
    HELD.remove(directory);
  }
}
