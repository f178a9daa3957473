package dev.sidekey.bench;

import static java.util.Objects.requireNonNull;

import dev.sidekey.bench.orders.Orders;
import dev.sidekey.bench.servers.ElasticsearchProcess;
import dev.sidekey.bench.servers.HBaseProcess;
import dev.sidekey.bench.systems.Contestants;
import dev.sidekey.bench.systems.HBaseTables;
import dev.sidekey.bench.timing.Chart;
import dev.sidekey.bench.timing.Race;
import dev.sidekey.bench.timing.Rates;
import dev.sidekey.bench.timing.Report;
import dev.sidekey.bench.workloads.DocumentWorkloads;
import dev.sidekey.bench.workloads.QueryWorkloads;
import dev.sidekey.bench.workloads.RandomKeyWorkload;
import dev.sidekey.bench.workloads.ShapeWorkloads;
import dev.sidekey.bench.workloads.SplitWorkload;
import dev.sidekey.bench.workloads.Stage;
import dev.sidekey.bench.workloads.WriteWorkloads;
import dev.sidekey.client.AsyncSidekey;
import dev.sidekey.client.Sidekey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "benchmarks/run",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description =
        "Races Sidekey against plain HBase, Elasticsearch and Phoenix. docs/performance.md names the workloads.")
public final class Benchmark implements Callable<Integer> {
  private static final List<String> HEADLINES =
      List.of(
          "rows-1",
          "rows-10",
          "rows-1000",
          "top-20",
          "count",
          "and",
          "clients-16",
          "insert-4",
          "size",
          "size-random-keys");
  private static final Pattern QUICK_WORKLOADS =
      Pattern.compile("rows-1|rows-10|rows-1000|top-20|count|insert-[04]|size");
  private static final Pattern QUICK_SYSTEMS = Pattern.compile("(?!sidekey-).*");
  private static final Pattern EVERYTHING = Pattern.compile(".*");
  private static final int QUICK_ROWS = 250_000;
  private static final int FULL_ROWS = 1_000_000;
  private static final int LEAST_ROWS = 1000;

  @Spec @Nullable CommandSpec command;

  @Option(names = "--quick", description = "Only the main workloads, on " + QUICK_ROWS + " orders.")
  boolean quick;

  @Option(names = "--rows", description = "Orders in each table. Default: " + FULL_ROWS + ".")
  @Nullable Integer rows;

  @Option(names = "--regions", description = "Regions of each table.")
  int regions = 16;

  @Option(names = "--seed", description = "Chooses the orders and the questions.")
  long seed = 1;

  @Option(names = "--workloads", description = "A regular expression for the workloads to run.")
  @Nullable Pattern workloads;

  @Option(names = "--systems", description = "A regular expression for the systems to enter.")
  @Nullable Pattern systems;

  @Option(
      names = "--seconds",
      description = "How long to measure each system in each workload, once it is warm.")
  double seconds = 2;

  @Option(
      names = "--out",
      description = "Also write workload, system, value and unit to this file, separated by tabs.")
  @Nullable Path out;

  @Option(names = "--chart", description = "Also draw the main workloads in this SVG file.")
  @Nullable Path chart;

  @Option(
      names = "--server-option",
      description = "An option for the JVM that runs HBase, such as a profiler's.")
  List<String> serverOptions = new ArrayList<>();

  static void main(String[] arguments) {
    System.exit(run(arguments));
  }

  static int run(String... arguments) {
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "error");
    return new CommandLine(new Benchmark()).execute(arguments);
  }

  @Override
  public Integer call() throws Exception {
    Orders orders =
        new Orders(Objects.requireNonNullElse(rows, quick ? QUICK_ROWS : FULL_ROWS), seed, false);
    if (orders.count() < LEAST_ROWS || regions < 1 || regions > 256 || !(seconds > 0)) {
      throw new CommandLine.ParameterException(
          requireNonNull(command).commandLine(),
          "It takes at least " + LEAST_ROWS + " rows, 1 to 256 regions, and some seconds");
    }
    Report report =
        new Report(Objects.requireNonNullElse(workloads, quick ? QUICK_WORKLOADS : EVERYTHING));
    // Elasticsearch may run as another user, who must reach its folder.
    Path directory = Files.createTempDirectory("sidekey-benchmark");
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx--x--x"));
    try {
      measure(orders, report, directory);
    } finally {
      save(report);
      PathUtils.deleteDirectory(directory);
    }
    if (report.figures().isEmpty()) {
      throw new CommandLine.ParameterException(
          requireNonNull(command).commandLine(), "No workload and system match the options");
    }
    return 0;
  }

  private void measure(Orders orders, Report report, Path directory) throws Exception {
    Race race = new Race(report, Duration.ofNanos((long) (seconds * 1e9)), seed);
    Path zip =
        Path.of(Benchmark.class.getProtectionDomain().getCodeSource().getLocation().toURI())
            .resolveSibling("elasticsearch.zip");
    try (HBaseProcess server = HBaseProcess.start(directory.resolve("hbase"), serverOptions);
        Connection connection = ConnectionFactory.createConnection(server.configuration());
        AsyncConnection async =
            ConnectionFactory.createAsyncConnection(server.configuration()).get();
        Rates rates = new Rates(race);
        Contestants contestants =
            new Contestants(
                new HBaseTables(server, connection, Sidekey.on(connection), regions),
                Objects.requireNonNullElse(systems, quick ? QUICK_SYSTEMS : EVERYTHING),
                () -> ElasticsearchProcess.start(zip, directory.resolve("elasticsearch")))) {
      Stage stage = new Stage(orders, contestants, race, rates);
      new QueryWorkloads(stage, AsyncSidekey.on(async)).run();
      new WriteWorkloads(stage).run();
      new RandomKeyWorkload(stage).run();
      new DocumentWorkloads(stage).run();
      new ShapeWorkloads(stage).run();
      new SplitWorkload(stage).run();
    }
  }

  private void save(Report report) throws IOException {
    if (out != null) {
      Files.write(out, report.figures().stream().map(Report.Figure::line).toList());
    }
    if (chart != null) {
      Files.writeString(
          chart,
          Chart.of(
              report.figures(),
              HEADLINES,
              system -> system.matches("sidekey|elasticsearch|phoenix.*")));
    }
  }
}
