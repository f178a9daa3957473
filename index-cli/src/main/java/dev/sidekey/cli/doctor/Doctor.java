package dev.sidekey.cli.doctor;

import dev.sidekey.cli.cluster.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.security.SecurityCapability;
import org.apache.hadoop.hbase.security.access.Permission;
import org.jspecify.annotations.Nullable;

/**
 * Checks a cluster from the bottom up. A check with no finding has passed.
 *
 * @param only the one table to look at; null for all
 */
public record Doctor(@Nullable TableName only) {
  private static final Duration PATIENCE_BELOW_HBASE = Duration.ofSeconds(5);
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  /** Connects by itself, and says why if it cannot. */
  public List<Finding> examine(Configuration settings) throws IOException {
    List<Finding> findings = belowHBase(settings);
    if (findings.stream().anyMatch(Doctor::blocksConnecting)) {
      return withoutMaster(findings);
    }
    Configuration impatient = new Configuration(settings);
    impatient.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 3);
    impatient.setInt(HConstants.HBASE_CLIENT_PAUSE, 100);
    try (Session session = Session.open(impatient, "the master", () -> {})) {
      return withMaster(session.connection(), findings);
    } catch (IOException e) {
      findings.add(masterIsNotUp(e));
      return withoutMaster(findings);
    }
  }

  /** Examines the cluster as the user of a connection that is open. */
  public List<Finding> examine(Connection connection) throws IOException {
    return withMaster(connection, belowHBase(connection.getConfiguration()));
  }

  private static List<Finding> belowHBase(Configuration settings) throws IOException {
    Storage storage = new Storage(settings);
    return Examination.runAll(
        List.of(
            new Examination("ZooKeeper", List.of(Check.ZOOKEEPER), new Quorum(settings)::check),
            new Examination("hbase.rootdir", List.of(Check.ROOTDIR), storage::checkRootDirectory),
            new Examination("HBase's file system", List.of(Check.HDFS), storage::checkSafeMode)),
        PATIENCE_BELOW_HBASE);
  }

  private List<Finding> withMaster(Connection connection, List<Finding> findings)
      throws IOException {
    try (Admin admin = connection.getAdmin()) {
      List<TableName> tables;
      boolean mayBeHidden;
      try {
        mayBeHidden = admin.getSecurityCapabilities().contains(SecurityCapability.AUTHORIZATION);
        tables = only == null ? List.of(admin.listTableNames()) : List.of(only);
      } catch (IOException e) {
        findings.add(masterIsNotUp(e));
        return withoutMaster(findings);
      }
      if (only != null && !admin.tableExists(only)) {
        throw new UncheckedIOException(new TableNotFoundException(only));
      }
      findings.addAll(
          Examination.runAll(examinations(connection, admin, tables, mayBeHidden), PATIENCE));
    }
    return sorted(findings);
  }

  private List<Examination> examinations(
      Connection connection, Admin admin, List<TableName> tables, boolean mayBeHidden) {
    List<Examination> all = new ArrayList<>();
    all.add(
        new Examination(
            "the servers' reports",
            List.of(Check.CLOCKS, Check.LOAD),
            () -> Heartbeats.listen(admin).check(tables)));
    all.add(new Examination("the servers' jars", List.of(Check.JAR), new Jars(connection)::check));
    all.add(
        new Examination(
            "hbase:meta",
            List.of(Check.TABLE_STATE, Check.REGIONS),
            new TableStates(admin, tables, only == null && !mayBeHidden)::check));
    if (mayBeHidden && tables.isEmpty()) {
      all.add(new Examination("your rights", List.of(Check.PERMISSIONS), () -> seesNoTable(admin)));
    }
    for (TableName table : tables) {
      all.add(
          new Examination(
              "the descriptor of table " + table,
              List.of(Check.ATTRIBUTES, Check.REPLICATION, Check.FAMILIES, Check.KEY_SIZE),
              () -> new Schema(admin.getDescriptor(table)).check()));
      all.add(
          new Examination(
              "the rows of table " + table,
              List.of(Check.REGIONS, Check.FAMILIES, Check.KEY_SIZE),
              new Contents(admin, table)::check));
    }
    return all;
  }

  /** The cluster may be new, or else its tables are hidden. */
  private static List<Finding> seesNoTable(Admin admin) throws IOException {
    Permission administer = Permission.newBuilder().withActions(Permission.Action.ADMIN).build();
    return admin.hasUserPermissions(List.of(administer)).getFirst()
        ? List.of()
        : List.of(
            Check.PERMISSIONS.fault(
                "Permission is denied for every table, if there is any: you can see none",
                Examination.GRANT));
  }

  private static boolean blocksConnecting(Finding finding) {
    return finding.severity() == Finding.Severity.FAULT
        && (finding.check() == Check.ZOOKEEPER || finding.check() == Check.MASTER);
  }

  private static Finding masterIsNotUp(IOException failure) {
    return Check.MASTER.fault(
        "The master does not serve: " + Examination.reason(failure),
        "Read the master's log. While it starts, it waits for HDFS to leave safe mode, for a RegionServer, and for hbase:meta. With Kerberos, run kinit first.");
  }

  private static List<Finding> withoutMaster(List<Finding> findings) {
    for (Check check : EnumSet.range(Check.MASTER, Check.LOAD)) {
      if (findings.stream().noneMatch(finding -> finding.check() == check)) {
        findings.add(check.skipped("HBase cannot be reached", ""));
      }
    }
    return sorted(findings);
  }

  private static List<Finding> sorted(List<Finding> findings) {
    return findings.stream()
        .distinct()
        .sorted(Comparator.comparing(Finding::check).thenComparing(Finding::severity))
        .toList();
  }
}
