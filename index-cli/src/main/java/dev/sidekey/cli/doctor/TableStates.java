package dev.sidekey.cli.doctor;

import static java.util.stream.Collectors.joining;

import dev.sidekey.cli.output.Words;
import dev.sidekey.client.admin.Errands;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.hadoop.hbase.MetaTableAccessor;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.TableState;
import org.jspecify.annotations.Nullable;

/**
 * Compares what hbase:meta says of tables and regions with what the master and the servers do.
 *
 * @param areAll whether no table is left out of {@code tables}, or hidden from the caller
 */
record TableStates(Admin admin, List<TableName> tables, boolean areAll) {
  private static final Duration SETTLING = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final int NAMED_REGIONS = 5;

  /** Only what two looks find, since regions move and tables change all the time. */
  List<Finding> check() throws IOException, InterruptedException {
    Set<RegionInfo> everOpen = new HashSet<>();
    List<Finding> first = look(everOpen);
    if (first.isEmpty()) {
      return first;
    }
    Thread.sleep(SETTLING);
    return look(everOpen).stream()
        .filter(finding -> finding.check() == Check.REGIONS || first.contains(finding))
        .toList();
  }

  private List<Finding> look(Set<RegionInfo> everOpen) throws IOException {
    Map<TableName, TableState> inMeta = MetaTableAccessor.getTableStates(admin.getConnection());
    Set<TableName> enabled = Set.copyOf(admin.listTableNamesByState(true));
    Set<TableName> disabled = Set.copyOf(admin.listTableNamesByState(false));
    Set<RegionInfo> open = openRegions();
    everOpen.addAll(open);
    List<Finding> findings = new ArrayList<>();
    for (TableName table : tables) {
      TableState state = inMeta.get(table);
      TableState.State onMaster =
          enabled.contains(table)
              ? TableState.State.ENABLED
              : disabled.contains(table) ? TableState.State.DISABLED : null;
      String disagreement = disagreement(table, state, onMaster, open);
      if (disagreement != null) {
        findings.add(
            Check.TABLE_STATE.fault(
                "Table " + table + " " + disagreement,
                "If list_procedures in the shell shows none for it, set the right state with HBCK2: setTableState %s ENABLED (or DISABLED)"
                    .formatted(table)));
      } else if (state != null && state.isEnabled()) {
        findings.addAll(offlineRegions(table, everOpen));
      }
    }
    inMeta.keySet().stream()
        .filter(table -> areAll && !table.isSystemTable() && !tables.contains(table))
        .forEach(table ->
            findings.add(
                Check.TABLE_STATE.fault(
                    "hbase:meta has a state for table "
                        + table
                        + ", which the master does not list",
                    "Unless it is just being created, remove the row in the shell: deleteall 'hbase:meta', '%s'"
                        .formatted(table))));
    return findings;
  }

  private static @Nullable String disagreement(
      TableName table,
      @Nullable TableState inMeta,
      TableState.@Nullable State onMaster,
      Set<RegionInfo> open) {
    if (inMeta == null) {
      return "has no state in hbase:meta, so clients take it to be missing";
    }
    String is = "is " + inMeta.getState() + " in hbase:meta";
    if (!inMeta.isEnabled() && !inMeta.isDisabled()) {
      return is + ", and has not finished that";
    }
    if (onMaster != null && onMaster != inMeta.getState()) {
      return is + ", but " + onMaster + " on the master";
    }
    return inMeta.isDisabled() && open.stream().anyMatch(region -> region.getTable().equals(table))
        ? is + ", but servers have its regions open"
        : null;
  }

  private List<Finding> offlineRegions(TableName table, Set<RegionInfo> open) throws IOException {
    List<RegionInfo> offline =
        admin.getRegions(table).stream().filter(region -> !open.contains(region)).toList();
    if (offline.isEmpty()) {
      return List.of();
    }
    return List.of(
        Check.REGIONS.fault(
            "Table %s has %s offline, on no server that answers: %s"
                .formatted(
                    table,
                    Words.count(offline.size(), "region"),
                    offline.stream()
                        .limit(NAMED_REGIONS)
                        .map(RegionInfo::getEncodedName)
                        .collect(joining(", "))),
            "After a crash, wait for the recovery. Otherwise the master's log says why, and the shell opens one with: assign '%s'"
                .formatted(offline.getFirst().getEncodedName())));
  }

  private Set<RegionInfo> openRegions() throws IOException {
    List<Callable<List<RegionInfo>>> calls =
        admin.getRegionServers().stream()
            .<Callable<List<RegionInfo>>>map(server -> () -> regionsOn(server))
            .toList();
    Set<RegionInfo> open = new HashSet<>();
    Errands.run(calls, PATIENCE).forEach(regions -> regions.ifPresent(open::addAll));
    return open;
  }

  private List<RegionInfo> regionsOn(ServerName server) {
    try {
      return admin.getRegions(server);
    } catch (IOException down) {
      return List.of();
    }
  }
}
