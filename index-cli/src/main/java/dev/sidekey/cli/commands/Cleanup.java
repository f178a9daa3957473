package dev.sidekey.cli.commands;

import dev.sidekey.cli.output.Terminal;
import java.io.Closeable;
import java.io.IOException;
import org.apache.commons.io.IOUtils;

/** Closes something once: at the end of its block, or when the process is told to stop. */
final class Cleanup implements Closeable {
  private final Closeable resource;
  private volatile boolean begun;

  Cleanup(Closeable resource, Terminal terminal) {
    this.resource = resource;
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> IOUtils.closeQuietly(this, e -> terminal.note("While stopping: " + e))));
  }

  boolean hasBegun() {
    return begun;
  }

  @Override
  public synchronized void close() throws IOException {
    if (!begun) {
      begun = true;
      resource.close();
    }
  }
}
