package dev.sidekey.it.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.it.ChildJvm;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Finds the oldest Java that servers and applications may run Sidekey on. */
final class Java17 {
  private static final String VARIABLE = "JAVA17_HOME";

  private Java17() {}

  /** The one that JAVA17_HOME names, or one installed beside this JVM, or failing that this JVM. */
  static Path launcher() throws IOException {
    Path own = Path.of(System.getProperty("java.home"));
    Optional<Path> found = named().isPresent() ? named() : beside(own);
    System.out.println(
        found
            .map(home -> "The deployment runs on Java 17, from " + home)
            .orElse(
                "Java 17 was not found, so the deployment runs on Java %d. Set %s to test on 17."
                    .formatted(Runtime.version().feature(), VARIABLE)));
    return found.orElse(own).resolve("bin/java");
  }

  /** Compiles a test class, and those that it uses, for Java 17 into {@code outputDirectory}. */
  static void compileClass(Class<?> type, List<Path> classpath, Path outputDirectory) {
    String sourceRoot = "src/test/java/";
    String[] arguments = {
      "--release=17",
      "-proc:none",
      "-sourcepath",
      sourceRoot,
      "-cp",
      ChildJvm.joined(classpath),
      "-d",
      outputDirectory.toString(),
      sourceRoot + type.getName().replace('.', '/') + ".java"
    };
    var errors = new ByteArrayOutputStream();
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments))
        .as("%s", errors)
        .isZero();
  }

  private static Optional<Path> named() throws IOException {
    Optional<Path> home =
        Optional.ofNullable(System.getenv(VARIABLE)).filter(path -> !path.isEmpty()).map(Path::of);
    if (home.isPresent() && !isJava17(home.get())) {
      throw new IOException(VARIABLE + " is " + home.get() + ", which is not a Java 17");
    }
    return home;
  }

  private static Optional<Path> beside(Path own) throws IOException {
    try (Stream<Path> siblings = Files.list(own.getParent())) {
      return siblings.sorted().filter(Java17::isJava17).findFirst();
    }
  }

  private static boolean isJava17(Path home) {
    try (Stream<String> release = Files.lines(home.resolve("release"))) {
      return release.anyMatch(line -> line.matches("JAVA_VERSION=\"17\\b.*"))
          && Files.isExecutable(home.resolve("bin/java"));
    } catch (IOException _) {
      return false;
    }
  }
}
