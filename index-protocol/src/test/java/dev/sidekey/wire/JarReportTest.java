package dev.sidekey.wire;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The report's text is read by, and from, other releases. */
class JarReportTest {
  @Test
  void aJarThatLinksHasTheTextOfTheFirstRelease() {
    String text = "Sidekey release 0.1.0, protocol 1, installed true";
    var report = new JarReport("0.1.0", 1, true, null);

    assertThat(report).hasToString(text);
    assertThat(JarReport.in("Caused by: " + text + "\n\tat Server.get")).isEqualTo(report);
  }

  @Test
  void aLinkageErrorIsAppendedToTheTextOfAMissingJar() {
    var report = new JarReport("0.1.0", 1, false, "HBase 2.4.0: missing member A.<init>(byte[])");

    assertThat(report.toString()).startsWith("Sidekey release 0.1.0, protocol 1, installed false");
    assertThat(JarReport.in("LinkageError: " + report + " [in thread \"{1}\"]")).isEqualTo(report);
  }
}
