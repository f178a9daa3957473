package dev.sidekey.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Unpacks the archive into a folder with a space in its name, and runs the manual's commands. */
class ManualTest {
  private static final int PATIENCE_SECONDS = 240;

  @TempDir static Path directory;
  private static Path home;
  private static Process server;
  private static final List<Example> EXAMPLES = new ArrayList<>();

  @BeforeAll
  @Timeout(value = PATIENCE_SECONDS, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  static void unpackAndServe() throws Exception {
    home = Files.createDirectory(directory.resolve("My Tools"));
    Path archive = Path.of(System.getProperty("sidekey.archive")).toAbsolutePath();
    Files.createSymbolicLink(directory.resolve("archive"), archive);
    run("tar -xzf ../archive --strip-components 1 && ln -s bin/sidekey sidekey");
    for (String page : List.of("README.md", "docs/command-line.md")) {
      List<Example> found = Example.in(home.resolve(page));
      assertThat(found).as(page).anyMatch(example -> !example.shown().isEmpty());
      EXAMPLES.addAll(found);
    }
    // The other commands join this one, as they would from a second terminal.
    Example serve = EXAMPLES.stream().filter(ManualTest::serves).findFirst().orElseThrow();
    server = bash("exec " + serve.command()).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    assertThat(server.inputReader(UTF_8).readLine()).isEqualTo("ready");
  }

  @AfterAll
  static void stopServing() throws InterruptedException {
    if (server != null) {
      server.destroyForcibly().waitFor();
    }
  }

  @TestFactory
  Stream<DynamicTest> eachExamplePrintsWhatTheManualShows() {
    return EXAMPLES.stream()
        .filter(example -> !serves(example) && !example.command().startsWith("mvn "))
        .map(example -> dynamicTest(example.command(), () -> check(example)));
  }

  @Test
  void theArchiveHoldsWhatServersAndApplicationsNeed() throws Exception {
    assertThat(run("ls server client"))
        .contains("sidekey-server.jar", "index-client-", "index-protocol-");
    assertThat(run("./sidekey --version")).matches("Sidekey \\d\\S+\n");
  }

  private static void check(Example example) throws Exception {
    List<String> printed = run(example.command()).lines().map(Example::comparable).toList();
    if (!example.shown().isEmpty()) {
      assertThat(printed)
          .containsSubsequence(example.shown().stream().map(Example::comparable).toList());
    }
  }

  private static boolean serves(Example example) {
    return example.command().startsWith("./sidekey serve");
  }

  /** All that a command which must succeed prints. */
  private static String run(String command) throws IOException, InterruptedException {
    Path log = directory.resolve("output");
    Process process = bash(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    process.getOutputStream().close();
    if (!process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
    int status = process.waitFor();
    String output = Files.readString(log);
    assertThat(status).as(output).isZero();
    assertThat(output).doesNotContain("Exception", "WARN", "SLF4J", "log4j");
    return output;
  }

  private static ProcessBuilder bash(String command) throws IOException {
    // As an argument, the command would be garbled where the locale is ASCII.
    Path script = Files.writeString(Files.createTempFile(directory, "example", ".sh"), command);
    ProcessBuilder builder =
        new ProcessBuilder("bash", "-e", "-o", "pipefail", script.toString())
            .directory(home.toFile());
    builder.environment().remove("HBASE_CONF_DIR");
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return builder;
  }
}
