package dev.sidekey.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrerequisitesTest {
  @ParameterizedTest
  @CsvSource({
    "--sun-misc-unsafe-memory-access=deny, --sun-misc-unsafe-memory-access=allow",
    "--illegal-native-access=deny, --enable-native-access=ALL-UNNAMED",
    "--limit-modules=java.se, --add-modules=jdk.unsupported"
  })
  void aJvmThatCannotRunHBaseIsToldWhichOptionItLacks(
      String given, String lacking, @TempDir Path directory) throws Exception {
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                given,
                "--class-path",
                System.getProperty("java.class.path"),
                Start.class.getName(),
                directory.toString())
            .redirectErrorStream(true)
            .start();

    assertThat(new String(jvm.getInputStream().readAllBytes(), UTF_8))
        .contains("Start it with " + lacking);
    assertThat(jvm.waitFor()).isNotZero();
    assertThat(directory).isEmptyDirectory();
  }

  static final class Start {
    public static void main(String[] arguments) throws IOException {
      EmbeddedHBase.start(Path.of(arguments[0]), 0, 1).close();
    }
  }
}
