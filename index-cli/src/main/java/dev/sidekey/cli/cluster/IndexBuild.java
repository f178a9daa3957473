package dev.sidekey.cli.cluster;

import dev.sidekey.cli.output.Terminal;
import dev.sidekey.cli.output.Words;
import dev.sidekey.client.RegionStatus;
import dev.sidekey.client.Sidekey;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hbase.TableName;

/** Follows the servers as they build an index. */
public final class IndexBuild {
  private static final long LOG_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(5);

  private IndexBuild() {}

  public static void await(Sidekey sidekey, TableName table, String index, Terminal terminal)
      throws IOException {
    long start = System.nanoTime();
    AtomicLong logged = new AtomicLong(start);
    sidekey.awaitIndex(
        table,
        index,
        regions -> {
          String line = "Index " + index + ": " + state(regions, index);
          if (terminal.interactive()) {
            terminal.progress(line);
          } else if (System.nanoTime() - logged.get() > LOG_INTERVAL_NANOS) {
            logged.set(System.nanoTime());
            terminal.note(line);
          }
        });
    terminal.note("Index " + index + " is ready, after " + Words.secondsSince(start));
  }

  /** "ready", how far the build has come, or why the index is not kept. */
  public static String state(List<RegionStatus> regions, String index) {
    List<RegionStatus.IndexState> states =
        regions.stream()
            .flatMap(region -> region.indexes().stream())
            .filter(state -> state.index().equals(index))
            .toList();
    String problem =
        states.stream()
            .map(RegionStatus.IndexState::problem)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    if (problem != null) {
      return "BROKEN: " + problem;
    }
    long built = states.stream().filter(RegionStatus.IndexState::built).count();
    if (built < regions.size()) {
      long rows = states.stream().mapToLong(RegionStatus.IndexState::rowsBuilt).sum();
      return "%s, %d of %s done, %s"
          .formatted(
              states.stream().anyMatch(RegionStatus.IndexState::paused) ? "paused" : "building",
              built,
              Words.count(regions.size(), "region"),
              Words.count(rows, "row"));
    }
    long unsure = states.stream().mapToLong(RegionStatus.IndexState::unsureRows).sum();
    return unsure == 0 ? "ready" : "ready, " + Words.count(unsure, "unsure row");
  }
}
