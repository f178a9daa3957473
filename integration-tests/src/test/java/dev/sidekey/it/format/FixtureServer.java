package dev.sidekey.it.format;

import dev.sidekey.embedded.EmbeddedHBase;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;

/** The server process of {@link FormatOneTest}. Its argument is the unpacked data directory. */
final class FixtureServer {
  private FixtureServer() {}

  static void main(String[] arguments) throws Exception {
    Configuration settings = new Configuration(false);
    // A region that discards its stored entries stays unbuilt, where the test sees it.
    settings.setBoolean("sidekey.build.paused", true);
    // The first queries must read the files as they are in the archive.
    settings.setBoolean("hbase.regionserver.compaction.enabled", false);
    EmbeddedHBase.start(Path.of(arguments[0]), 0, 1, settings).awaitStop();
  }
}
