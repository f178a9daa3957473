package dev.sidekey.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChildJvmTest {
  private static final int KILLED = 128 + 9;

  @Test
  void diesWhenItsPipeClosesAsItDoesIfTheTestIsKilled(@TempDir Path directory) throws Exception {
    Path program =
        Files.writeString(
            directory.resolve("Sleeper.java"),
            "void main() throws Exception { Thread.sleep(60_000); }");
    ChildJvm child =
        ChildJvm.start(
            ChildJvm.OWN_JAVA,
            List.of(directory),
            Map.of(),
            directory.resolve("log"),
            program.toString());

    child.process().getOutputStream().close();

    assertThat(child.awaitExit()).isEqualTo(KILLED);
  }
}
