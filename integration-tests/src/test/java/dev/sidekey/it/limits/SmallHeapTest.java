package dev.sidekey.it.limits;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hostile requests and too many good ones, on a server that would die of a large allocation. */
class SmallHeapTest {
  @Test
  void theServerOutlivesFuzzingAndOverload(@TempDir Path folder) throws Exception {
    Path log = folder.resolve("output");
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + Path.of("../hbase-jvm.options").toAbsolutePath(),
                "-Xmx256m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=1",
                "-Dlog.name=small-heap",
                "-cp",
                System.getProperty("java.class.path"),
                SmallHeapServer.class.getName(),
                folder.resolve("hbase").toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      boolean ended = child.waitFor(Duration.ofMinutes(3));
      String output = Files.readString(log);
      System.out.print(output);
      assertThat(ended).as(output).isTrue();
      assertThat(child.exitValue()).as(output).isZero();
    } finally {
      child.destroyForcibly();
    }
  }
}
