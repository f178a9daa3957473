package dev.sidekey.cli.doctor;

import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.ClusterMetrics;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.ServerMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.RegionInfo;

/** Two of each RegionServer's reports to the master, which show its clock and its regions' load. */
record Heartbeats(Map<ServerName, ServerMetrics> earlier, Map<ServerName, Report> later) {
  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration SHORTEST_SPAN = Duration.ofMillis(500);

  /** A server reports every three seconds, unless it is set otherwise. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private static final Duration TOLERATED_SKEW = Duration.ofSeconds(3);
  private static final int HOT_REQUESTS_PER_SECOND = 500;
  private static final int HOT_TIMES_THE_REST = 4;

  /** A report that had just been made, and how far its time was ahead of this machine's. */
  private record Report(ServerMetrics metrics, long aheadMillis) {}

  private record Load(byte[] region, ServerName server, double perSecond) {}

  static Heartbeats listen(Admin admin) throws IOException, InterruptedException {
    long askedBefore = System.currentTimeMillis();
    Map<ServerName, ServerMetrics> earlier = reports(admin);
    Map<ServerName, Report> later = new TreeMap<>();
    Map<ServerName, ServerMetrics> previous = earlier;
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (later.size() < earlier.size() && System.nanoTime() - deadline < 0) {
      Thread.sleep(POLL);
      long asked = System.currentTimeMillis();
      Map<ServerName, ServerMetrics> current = reports(admin);
      long now = System.currentTimeMillis();
      // A new report was made since the last poll, so a slow poll would look like a slow clock.
      boolean prompt = now - askedBefore < TOLERATED_SKEW.toMillis() / 2;
      for (ServerName server : earlier.keySet()) {
        ServerMetrics report = current.get(server);
        ServerMetrics last = previous.get(server);
        if (prompt
            && report != null
            && last != null
            && report.getReportTimestamp() != last.getReportTimestamp()
            && Math.abs(millisBetween(earlier.get(server), report)) >= SHORTEST_SPAN.toMillis()) {
          later.put(server, new Report(report, report.getReportTimestamp() - now));
        }
      }
      previous = current;
      askedBefore = asked;
    }
    return new Heartbeats(earlier, later);
  }

  List<Finding> check(List<TableName> tables) {
    List<Finding> findings = new ArrayList<>(clocks());
    Map<TableName, List<Load>> loads =
        loads().stream().collect(groupingBy(load -> RegionInfo.getTable(load.region)));
    tables.forEach(
        table -> findings.addAll(hotRegion(table, loads.getOrDefault(table, List.of()))));
    return findings;
  }

  private List<Finding> clocks() {
    List<Finding> findings = new ArrayList<>();
    // The middle clock counts as right. With two, that is the server's.
    long[] clocks =
        LongStream.concat(LongStream.of(0), later.values().stream().mapToLong(Report::aheadMillis))
            .sorted()
            .toArray();
    long right = clocks.length == 2 ? clocks[0] + clocks[1] : clocks[clocks.length / 2];
    String remedy =
        "Run NTP or chrony there. HBase orders writes and expires cells by the clock, and turns away a server that is 30 s off.";
    for (ServerName server : earlier.keySet()) {
      Report report = later.get(server);
      String name = "RegionServer " + server.getAddress();
      if (report == null) {
        findings.add(
            Check.CLOCKS.skipped(
                name + " sent no report in " + PATIENCE.toSeconds() + " s",
                "Look in its log for long pauses."));
      } else if (Math.abs(report.aheadMillis - right) > TOLERATED_SKEW.toMillis()) {
        findings.add(Check.CLOCKS.fault(skew(name, report.aheadMillis - right), remedy));
      }
    }
    if (Math.abs(right) > TOLERATED_SKEW.toMillis()) {
      findings.add(Check.CLOCKS.warning(skew("this machine", -right), remedy));
    }
    return findings;
  }

  private static String skew(String machine, long aheadMillis) {
    return "The clock of %s is %d s %s the others"
        .formatted(
            machine,
            Math.round(Math.abs(aheadMillis) / 1000.0),
            aheadMillis > 0 ? "ahead of" : "behind");
  }

  private List<Load> loads() {
    List<Load> loads = new ArrayList<>();
    earlier.forEach((server, first) -> {
      Report second = later.get(server);
      if (second != null) {
        double seconds = millisBetween(first, second.metrics) / 1000.0;
        for (RegionMetrics region : second.metrics.getRegionMetrics().values()) {
          RegionMetrics before = first.getRegionMetrics().get(region.getRegionName());
          long requests = before == null ? 0 : region.getRequestCount() - before.getRequestCount();
          loads.add(new Load(region.getRegionName(), server, Math.max(0, requests / seconds)));
        }
      }
    });
    return loads;
  }

  private List<Finding> hotRegion(TableName table, List<Load> regions) {
    Load hottest = regions.stream().max(Comparator.comparingDouble(Load::perSecond)).orElse(null);
    if (hottest == null || (regions.size() == 1 && earlier.size() == 1)) {
      return List.of();
    }
    double all = regions.stream().mapToDouble(Load::perSecond).sum();
    double meanOfRest = (all - hottest.perSecond) / Math.max(1, regions.size() - 1);
    if (hottest.perSecond < Math.max(HOT_REQUESTS_PER_SECOND, HOT_TIMES_THE_REST * meanOfRest)) {
      return List.of();
    }
    return List.of(
        Check.LOAD.warning(
            String.format(
                Locale.ROOT,
                "Region %s of table %s is hot: on %s it takes %,.0f rows a second, %.0f%% of the table's reads and writes",
                RegionInfo.encodeRegionName(hottest.region),
                table,
                hottest.server.getAddress(),
                hottest.perSecond,
                100 * hottest.perSecond / all),
            "Split it. If the keys grow with time, only a table with hashed keys helps: sidekey create TABLE"));
  }

  private static long millisBetween(ServerMetrics first, ServerMetrics second) {
    return second.getReportTimestamp() - first.getReportTimestamp();
  }

  private static Map<ServerName, ServerMetrics> reports(Admin admin) throws IOException {
    return new TreeMap<>(
        admin
            .getClusterMetrics(EnumSet.of(ClusterMetrics.Option.LIVE_SERVERS))
            .getLiveServerMetrics());
  }
}
