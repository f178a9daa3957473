package dev.sidekey.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.cli.commands.SidekeyCommand;
import dev.sidekey.cli.output.Terminal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What one run of the command printed, and its exit status. */
record Outcome(int status, String out, String err) {
  static Outcome inThisProcess(String input, List<String> arguments) {
    return inThisProcess(input, arguments, false);
  }

  static Outcome inThisProcess(String input, List<String> arguments, boolean interactive) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            out,
            new PrintWriter(err),
            interactive);
    int status = SidekeyCommand.run(terminal, Map.of(), arguments.toArray(String[]::new));
    return new Outcome(status, out.toString(), err.toString());
  }

  /** Starts the command in a process of its own. */
  static Process start(Path workingDirectory, String... arguments) throws IOException {
    return start(workingDirectory, List.of(), arguments);
  }

  static Process start(Path workingDirectory, List<String> jvmOptions, String... arguments)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("@" + Path.of("../hbase-jvm.options").toAbsolutePath());
    command.addAll(jvmOptions);
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(workingDirectory.toFile());
    builder.environment().remove("HBASE_CONF_DIR");
    return builder.start();
  }

  static Outcome of(Process process) throws IOException, InterruptedException {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Outcome(process.waitFor(), out, err);
  }

  /** The lines of output of a run that must have succeeded. */
  List<String> lines() {
    assertThat(status).as(err).isZero();
    return out.lines().toList();
  }

  /** A line naming the cluster may come before the error's one or two. */
  void assertFailed(int expectedStatus, String message) {
    assertThat(err).contains(message).doesNotContain("Exception");
    assertThat(err.lines()).hasSizeLessThanOrEqualTo(3);
    assertThat(out).isEmpty();
    assertThat(status).as(err).isEqualTo(expectedStatus);
  }
}
