package dev.sidekey.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;

/** HBase's client prints a stack trace for each scan that it restarts. */
public final class StandardError {
  private static boolean sent;

  private StandardError() {}

  public static synchronized void sendToFile() throws IOException {
    if (!sent) {
      System.setErr(
          new PrintStream("target/" + System.getProperty("log.name", "cluster") + ".err", UTF_8));
      sent = true;
    }
  }
}
