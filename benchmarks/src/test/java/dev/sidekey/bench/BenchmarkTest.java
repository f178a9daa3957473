package dev.sidekey.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.bench.timing.Race;
import dev.sidekey.bench.timing.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks that the harness works, on a tiny input. It judges no time. */
class BenchmarkTest {
  private static final List<String> INDEXED =
      List.of("sidekey", "elasticsearch", "phoenix-local", "phoenix-uncovered", "phoenix-covering");

  @Test
  void everySystemAnswersRightAndGetsItsFigures(@TempDir Path folder) throws IOException {
    Path out = folder.resolve("figures.tsv");
    Path chart = folder.resolve("chart.svg");
    // The optimizing compiler would only slow so short a run.
    System.setProperty("benchmark.elasticsearch.options", "-XX:TieredStopAtLevel=1");

    int status =
        Benchmark.run(
            "--quick",
            "--rows=2000",
            "--regions=2",
            "--seconds=0.01",
            "--workloads=rows-10*|top-20|count|and|count-updated|rows-1-small-cache|clients-16|size|in-100",
            "--out=" + out,
            "--chart=" + chart);

    assertThat(status).isZero();
    List<String> lines = Files.readAllLines(out);
    assertThat(lines).allMatch(line -> line.matches("[a-z0-9-]+\t[a-z-]+\t\\d+\\.\\d+\t\\S+"));
    for (String workload :
        List.of(
            "rows-1",
            "rows-10",
            "rows-1000",
            "top-20",
            "count",
            "and",
            "count-updated",
            "rows-1-small-cache",
            "clients-16",
            "size")) {
      assertThat(systemsOf(lines, workload)).as(workload).containsAll(INDEXED);
    }
    assertThat(systemsOf(lines, "rows-10")).contains("get", "filter-scan");
    assertThat(systemsOf(lines, "in-100")).containsExactly("sidekey");
    assertThat(chart).content().contains("rows-1000, ms", "phoenix-covering");
  }

  @Test
  void aWrongAnswerEndsTheRace() {
    Race race = new Race(new Report(Pattern.compile(".*")), Duration.ofMillis(1), 1);

    assertThatThrownBy(() ->
            race.run(
                "any",
                Race.Quiz.ofNumbers(5, number -> number),
                List.of(Race.Entrant.of("careless", number -> number + 1))))
        .hasMessageStartingWith("careless answered");
  }

  private static List<String> systemsOf(List<String> lines, String workload) {
    return lines.stream()
        .map(line -> line.split("\t", -1))
        .filter(fields -> fields[0].equals(workload))
        .map(fields -> fields[1])
        .toList();
  }
}
