package dev.sidekey.cli.cluster;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sidekey.cli.output.Terminal;
import dev.sidekey.embedded.DirectoryInUseException;
import dev.sidekey.embedded.EmbeddedHBase;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets any number of commands use one directory. The first starts HBase there; the others join it
 * as guests, and hold a shared lock that keeps the first from stopping it under them.
 */
record SharedDirectory(Path directory, Terminal terminal) {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration LONGEST_START = Duration.ofMinutes(3);

  Session connect() throws IOException {
    terminal.note("Using " + name());
    Files.createDirectories(directory);
    for (long attempt = 0; attempt < LONGEST_START.dividedBy(POLL); attempt++) {
      try {
        return host();
      } catch (DirectoryInUseException e) {
        Session joined = join();
        if (joined != null) {
          return joined;
        }
        LockSupport.parkNanos(POLL.toNanos());
      }
    }
    throw new IOException("Another process holds " + directory + ", but its HBase is not ready");
  }

  private Session host() throws IOException {
    EmbeddedHBase hbase = EmbeddedHBase.start(directory, 0, 1);
    return Session.open(
        hbase.configuration(),
        name(),
        () -> {
          try (FileChannel guests = guests();
              hbase) {
            guests.lock();
          }
        });
  }

  /** Null while the other process is starting or stopping. */
  private @Nullable Session join() throws IOException {
    FileChannel guests = guests();
    guests.lock(0, Long.MAX_VALUE, true);
    OptionalInt port = EmbeddedHBase.portOf(directory);
    if (port.isEmpty()) {
      guests.close();
      return null;
    }
    return Session.open(EmbeddedHBase.configuration(port.getAsInt()), name(), guests);
  }

  private FileChannel guests() throws IOException {
    return FileChannel.open(directory.resolve("guests.lock"), CREATE, READ, WRITE);
  }

  private String name() {
    return "the embedded HBase in " + directory.toAbsolutePath().normalize();
  }
}
