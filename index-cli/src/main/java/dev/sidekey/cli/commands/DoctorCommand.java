package dev.sidekey.cli.commands;

import dev.sidekey.cli.cluster.Session;
import dev.sidekey.cli.cluster.Target;
import dev.sidekey.cli.doctor.Check;
import dev.sidekey.cli.doctor.Doctor;
import dev.sidekey.cli.doctor.Finding;
import dev.sidekey.cli.output.Words;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.zookeeper.ZKConfig;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "doctor",
    description = "Check a cluster, and give a remedy for each finding. Exits with 1 on a fault.",
    footer = {
      "%nExamples:",
      "  HBASE_CONF_DIR=/etc/hbase/conf sidekey doctor",
      "  sidekey doctor orders --zk zk1:2181"
    })
final class DoctorCommand extends Subcommand {
  private static final String LINE = "%-8s %-12s %s";

  @Parameters(arity = "0..1", paramLabel = "TABLE", description = "Default: every table.")
  @Nullable TableName table;

  @Override
  void run() throws IOException {
    long start = System.nanoTime();
    List<Finding> findings = examine(new Doctor(table));
    for (Check check : Check.values()) {
      print(check, findings.stream().filter(finding -> finding.check() == check).toList());
    }
    long faults = count(findings, Finding.Severity.FAULT);
    failed = faults > 0;
    terminal()
        .note(
            "%s and %s, in %s"
                .formatted(
                    Words.count(faults, "fault"),
                    Words.count(count(findings, Finding.Severity.WARNING), "warning"),
                    Words.secondsSince(start)));
  }

  private List<Finding> examine(Doctor doctor) throws IOException {
    Target target = root().target();
    if (target.quorum() == null && target.confDirectory() == null) {
      try (Session embedded = connect()) {
        return doctor.examine(embedded.connection());
      }
    }
    Configuration settings = target.settings();
    terminal().note("Examining HBase at " + ZKConfig.getZKQuorumServersString(settings));
    UserGroupInformation.setConfiguration(settings);
    return doctor.examine(settings);
  }

  private void print(Check check, List<Finding> findings) throws IOException {
    if (findings.isEmpty()) {
      terminal().result(LINE.formatted("ok", check.label(), "").strip());
    }
    for (Finding finding : findings) {
      String verdict =
          switch (finding.severity()) {
            case FAULT -> "FAULT";
            case WARNING -> "warning";
            case SKIPPED -> "skipped";
          };
      terminal().result(LINE.formatted(verdict, check.label(), finding.cause()));
      if (!finding.remedy().isEmpty()) {
        terminal().result(LINE.formatted("", "", "Remedy: " + finding.remedy()));
      }
    }
  }

  private static long count(List<Finding> findings, Finding.Severity severity) {
    return findings.stream().filter(finding -> finding.severity() == severity).count();
  }
}
