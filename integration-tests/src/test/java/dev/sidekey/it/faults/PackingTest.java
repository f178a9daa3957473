package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.followsScan;
import static dev.sidekey.it.faults.Fixtures.BY_N;
import static dev.sidekey.it.faults.Fixtures.N;
import static dev.sidekey.it.faults.Fixtures.keys;
import static dev.sidekey.it.faults.Fixtures.put;

import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Step;
import java.io.IOException;
import java.util.Random;
import org.junit.jupiter.api.Test;

@ClusterTest
record PackingTest(Cluster cluster) {
  private static final int ROWS = 15_000;

  @Test
  void updatedEntriesArePackedAgainWithNoOperator() throws Exception {
    Subject table = Subject.create(cluster, BY_N);
    Random random = new Random(1);
    Step writeAll =
        () ->
            table.batch(keys(0, ROWS).stream().map(row -> put(row, N, random.nextLong())).toList());
    writeAll.run();
    cluster.majorCompact(table.name());
    long packed = indexBytes(table);

    writeAll.run();

    Await.until(
        "the index is back within twice " + packed + " bytes",
        () -> indexBytes(table) <= 2 * packed);
    table.expectNow(followsScan(N.ge(Long.MAX_VALUE / 100 * 99)));
    table.verify();
  }

  private long indexBytes(Subject table) throws IOException {
    return cluster.sidekey().status(table.name()).getFirst().indexBytes();
  }
}
