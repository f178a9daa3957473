package dev.sidekey.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A JVM that cannot outlive this one, even if this one is killed. */
public record ChildJvm(Process process, Path log) {
  public static final Path OWN_JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  private static final Duration PATIENCE = Duration.ofSeconds(90);

  /**
   * The shell becomes the JVM, and leaves behind a watcher on its standard input. That pipe closes
   * when this process ends, however it ends.
   */
  private static final String WATCHED = "exec 3<&0; (read _ <&3; kill -9 $$) 2>&- & exec \"$@\"";

  private static final List<String> OPTIONS =
      List.of(
          // Some of HBase's options are for newer JVMs only.
          "-XX:+IgnoreUnrecognizedVMOptions",
          "@" + Path.of("../hbase-jvm.options").toAbsolutePath(),
          "-Xmx1g",
          "-XX:+ExitOnOutOfMemoryError",
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC");

  public static ChildJvm start(
      Path java,
      List<Path> classpath,
      Map<String, String> environment,
      Path log,
      String... mainAndArguments)
      throws IOException {
    List<String> command = new ArrayList<>(List.of("sh", "-c", WATCHED, "sh", java.toString()));
    command.addAll(OPTIONS);
    command.addAll(List.of("-cp", joined(classpath)));
    command.addAll(List.of(mainAndArguments));
    var builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    // HBase logs its environment.
    builder.environment().keySet().retainAll(List.of("PATH"));
    builder.environment().putAll(environment);
    return new ChildJvm(builder.start(), log);
  }

  public static String joined(List<Path> classpath) {
    return classpath.stream().map(Path::toString).collect(joining(File.pathSeparator));
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Sends SIGTERM, as HBase's scripts do. {@link Process#destroy} would also close the pipe. */
  public void stop() throws InterruptedException {
    process.toHandle().destroy();
    awaitExit();
  }

  /** Sends SIGKILL. */
  public void kill() throws InterruptedException {
    process.destroyForcibly().waitFor();
  }

  /** Waits for it to end, which it must do with success. */
  public List<String> output() throws IOException, InterruptedException {
    int status = awaitExit();
    String output = Files.readString(log);
    assertThat(status).as(output).isZero();
    return output.lines().toList();
  }

  int awaitExit() throws InterruptedException {
    if (!process.waitFor(PATIENCE)) {
      kill();
      throw new AssertionError("A process did not end; see " + log);
    }
    return process.exitValue();
  }
}
