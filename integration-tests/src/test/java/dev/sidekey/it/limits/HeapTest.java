package dev.sidekey.it.limits;

import dev.sidekey.it.ChildJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Many regions, and wide batches whose entries would fill the heap several times. The system
 * property {@code heap.scale} multiplies the heap and the load.
 */
class HeapTest {
  private static final int SCALE = Integer.getInteger("heap.scale", 1);

  @Test
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void indexesStayWithinTheHeapOfAServerWithDefaultSettings(@TempDir Path directory)
      throws Exception {
    // It comes first on the classpath, and so hides the settings of the test cluster.
    Files.writeString(directory.resolve("hbase-site.xml"), "<configuration/>");

    ChildJvm server =
        ChildJvm.start(
            ChildJvm.OWN_JAVA,
            List.of(directory, Path.of(System.getProperty("java.class.path"))),
            Map.of(),
            directory.resolve("output"),
            "-Xmx" + 320 * SCALE + "m",
            "-XX:MarkSweepDeadRatio=0",
            "-Dlog.name=heap",
            HeapServer.class.getName(),
            directory.resolve("hbase").toString(),
            Integer.toString(SCALE));

    try {
      server.process().waitFor();
      System.out.println(server.output().getLast());
    } finally {
      server.kill();
    }
  }
}
