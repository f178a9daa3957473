package dev.sidekey.wire;

import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Reports a jar that cannot run from a master, or from a RegionServer that has no region through
 * which to ask for a {@link JarReport}. A client names this class in a request for log entries, and
 * HBase initializes it before it rejects the request. Every release keeps its name.
 */
public final class LinkageProbe {
  /** A compile-time constant, so that a client which reads it does not initialize this class. */
  public static final String CLASS_NAME = "dev.sidekey.wire.LinkageProbe";

  static {
    try {
      JarReport report = JarReport.checkServer();
      if (!report.installed()) {
        throw new LinkageError(report.toString());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private LinkageProbe() {}
}
