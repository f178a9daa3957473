package dev.sidekey.it.docs;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles each Java block of the README and of docs/ for Java 17, and runs it. */
@ClusterTest
class ManualExamplesTest {
  private static final Path ROOT = Path.of("..");

  /** Those quoted from the example application are left out, since its own build runs them. */
  static List<Example> examples() throws IOException {
    var application = new StringBuilder();
    try (var files = Files.walk(ROOT.resolve("examples/orders/src"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        application.append(withoutIndents(Files.readString(file)));
      }
    }
    return Example.inManual(ROOT).stream()
        .filter(example -> application.indexOf(withoutIndents(example.code())) < 0)
        .toList();
  }

  private static String withoutIndents(String code) {
    return code.lines().map(String::strip).collect(joining("\n"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("examples")
  void compilesAndRuns(Example example, Cluster cluster, @TempDir Path classes) throws Exception {
    Path source = Files.writeString(classes.resolve("Block.java"), asClass(example));
    var messages = new StringWriter();
    var out = new PrintWriter(messages);
    int status =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(
                out,
                out,
                "--release=17",
                "-proc:none",
                "--class-path",
                System.getProperty("java.class.path"),
                source.toString());
    assertThat(status).withFailMessage("%s does not compile:%n%s", example, messages).isZero();

    try (var loader = new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
      var block =
          loader.loadClass("Block").asSubclass(Preamble.class).getConstructor().newInstance();
      block.prepare(cluster, example.code());
      block.run();
    }
  }

  /** The code keeps its line numbers, so that errors and stack traces point into the page. */
  private static String asClass(Example example) {
    String ownImports =
        example.code().lines().filter(line -> line.startsWith("import ")).collect(joining());
    return Preamble.IMPORTS.replace('\n', ' ')
        + ownImports
        + "public class Block extends "
        + Preamble.class.getName()
        + " { protected void run() throws Exception {"
        + "\n".repeat((int) example.line() - 1)
        + example.code().replaceAll("(?m)^import .*", "")
        + "}}";
  }
}
