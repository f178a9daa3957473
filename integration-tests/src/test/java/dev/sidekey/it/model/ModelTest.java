package dev.sidekey.it.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Crowd;
import dev.sidekey.it.Dice;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Random writes, queries and faults at once, with a full scan as the judge. The properties {@code
 * model.seed} and {@code model.seconds} choose the run; without the first, each run has a new seed.
 * A seed fixes each thread's choices but not how threads interleave, so a race may take several
 * runs to come back.
 */
@ClusterTest
class ModelTest {
  private static final long SEED = Long.getLong("model.seed", Dice.createSeed());
  private static final long SECONDS = Long.getLong("model.seconds", 45);
  private static final int WRITERS = 6;

  /** How much longer than {@link #SECONDS} a run may last, until it has had every kind of fault. */
  private static final int MAX_EXTRA_SECONDS = 120;

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS)
  void queriesAgreeWithAScanWhateverHappens(Cluster cluster) {
    World world = new World(cluster, cluster.uniqueName("model"));
    System.out.printf("Starting a model run with -Dmodel.seed=%d%n", SEED);
    try {
      run(world, new Dice(SEED));
    } catch (Exception | AssertionError e) {
      throw new AssertionError(
          ("%s%nReplay: mvn verify -pl integration-tests -am -Dtest=ModelTest"
                  + " -Dsurefire.failIfNoSpecifiedTests=false -Dmodel.seed=%d -Dmodel.seconds=%d")
              .formatted(e.getMessage(), SEED, SECONDS),
          e);
    } finally {
      System.out.printf(
          "Model run, seed %d, %d s%n  operations: %s%n  faults: %s%n  checks: %s%n",
          SEED, SECONDS, world.operations(), world.faults(), world.checks());
    }
  }

  private static void run(World world, Dice dice) throws Exception {
    create(world, dice);
    Faults faults = new Faults(world);
    Checker stillChecker = new Checker(world, dice.split());
    Checker busyChecker = new Checker(world, dice.split());
    List<Result> stillRows = stillChecker.scan();
    Dice storage = dice.split();
    Dice upheavals = dice.split();
    try (Crowd crowd = new Crowd()) {
      for (int i = 0; i < WRITERS; i++) {
        crowd.repeat("writer-" + i, new Writer(world, dice.split())::writeOnce);
      }
      crowd.repeat("still-checker", () -> stillChecker.checkStillRows(stillRows));
      crowd.repeat("busy-checker", busyChecker::checkBusyRows);
      crowd.repeat("storage-faults", () -> faults.flushOrCompact(storage));
      crowd.repeat("region-faults", () -> faults.upheave(upheavals));
      crowd.letRun(Duration.ofSeconds(SECONDS));
      for (int i = 0; i < MAX_EXTRA_SECONDS && !faults.getMissingKinds().isEmpty(); i++) {
        crowd.letRun(Duration.ofSeconds(1));
      }
    }
    assertThat(faults.getMissingKinds()).as("kinds of fault that were never injected").isEmpty();
    world.cluster().awaitIndexes(world.table());
    busyChecker.checkAtRest();
    busyChecker.checkExactCounts();
    for (Index index : Schema.INDEXES) {
      faults.verify(index);
    }
    assertThat(world.checks().of("rows compared")).isPositive();
  }

  private static void create(World world, Dice dice) throws IOException {
    world
        .cluster()
        .sidekey()
        .createTable(
            Schema.table(world.table(), SEED),
            KeyLayout.plain().regions(3),
            List.of(),
            Schema.INDEXES);
    List<Put> puts = new ArrayList<>();
    for (byte[] row : Schema.STILL_ROWS) {
      Put put = new Put(row);
      for (Field<?> field : Schema.FIELDS) {
        if (field.equals(Schema.OTHER) || (!field.equals(Schema.SESSION) && !dice.oneIn(8))) {
          put.addColumn(field.family(), field.qualifier(), Vocabulary.STILL.cell(field, dice));
        }
      }
      puts.add(put);
    }
    try (Table table = world.cluster().connection().getTable(world.table())) {
      table.put(puts);
    }
  }
}
