package dev.sidekey.it.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.it.ChildJvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs {@link SmokeClient} against each supported HBase version, with that version's jars on both
 * sides. The logs are in target/smoke.
 */
@Tag("deployment")
class SmokeTest {
  @ParameterizedTest
  @MethodSource("dev.sidekey.it.deployment.HBaseVersion#listVersions")
  void theServerJarAndTheClientWork(HBaseVersion version) throws Exception {
    Path java = Java17.launcher();
    Path directory = Path.of("target/smoke", version.number()).toAbsolutePath();
    Path assertJ =
        Path.of(Assertions.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<Path> classpath =
        new ArrayList<>(List.of(directory, Jars.CLIENT, Jars.PROTOCOL, Jars.EMBEDDED, assertJ));
    classpath.addAll(version.listJars());

    try (var server = new StandaloneHBase(version, java, directory)) {
      Java17.compileClass(SmokeClient.class, classpath, directory);
      server.waitUntilReady();
      ChildJvm client =
          ChildJvm.start(
              java,
              classpath,
              Map.of(),
              directory.resolve("client.log"),
              "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
              SmokeClient.class.getName());

      assertThat(client.output())
          .filteredOn(line -> line.startsWith(SmokeClient.VERSION_PREFIX))
          .as("the versions of the client and the server")
          .hasSize(2)
          .allMatch(line -> line.startsWith(SmokeClient.VERSION_PREFIX + version.number()));
      server.assertAlive();
    }
  }
}
