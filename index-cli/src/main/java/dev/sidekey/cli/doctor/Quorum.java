package dev.sidekey.cli.doctor;

import dev.sidekey.client.admin.Errands;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.zookeeper.ZKConfig;
import org.apache.hadoop.hbase.zookeeper.ZNodePaths;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;

/** Asks each ZooKeeper server whether it knows of an HBase with a master. */
record Quorum(Configuration settings) {
  private static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final int SESSION_MILLIS = 10_000;

  private enum Answer {
    NONE,
    NO_HBASE,
    NO_MASTER,
    MASTER
  }

  List<Finding> check() throws IOException {
    String registry = settings.get(HConstants.CLIENT_CONNECTION_REGISTRY_IMPL_CONF_KEY);
    if (registry != null && !registry.endsWith("ZKConnectionRegistry")) {
      return List.of(Check.ZOOKEEPER.skipped("This client does not use ZooKeeper", ""));
    }
    String quorum =
        Optional.ofNullable(ZKConfig.getClientZKQuorumServersString(settings))
            .orElseGet(() -> ZKConfig.getZKQuorumServersString(settings));
    List<String> members = List.of(quorum.split(",", -1));
    List<Answer> answers =
        Errands.run(
                members.stream().<Callable<Answer>>map(member -> () -> ask(member)).toList(),
                PATIENCE)
            .stream()
            .map(answer -> answer.orElse(Answer.NONE))
            .toList();
    if (answers.stream().allMatch(Answer.NONE::equals)) {
      return List.of(
          Check.ZOOKEEPER.fault(
              "ZooKeeper does not answer at " + quorum,
              "Start it, or correct --zk or hbase.zookeeper.quorum. A firewall, or a quorum that has lost its majority, looks the same."));
    }
    List<Finding> findings = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      if (answers.get(i) == Answer.NONE) {
        findings.add(
            Check.ZOOKEEPER.warning(
                "The ZooKeeper server " + members.get(i) + " does not answer",
                "Start it, or take it out of hbase.zookeeper.quorum."));
      }
    }
    if (!answers.contains(Answer.MASTER)) {
      findings.add(answers.contains(Answer.NO_MASTER) ? noMaster() : noHBase());
    }
    return findings;
  }

  private static Finding noMaster() {
    return Check.MASTER.fault(
        "No master is running: none has registered in ZooKeeper",
        "Start the master. If it stops again, its log says why.");
  }

  private Finding noHBase() {
    return Check.MASTER.fault(
        "ZooKeeper has no node %s, so no master has ever started there"
            .formatted(new ZNodePaths(settings).baseZNode),
        "Start the master, or set zookeeper.znode.parent as the cluster has it.");
  }

  private Answer ask(String member) throws InterruptedException {
    ZNodePaths paths = new ZNodePaths(settings);
    try (ZooKeeper client =
        new ZooKeeper(member, SESSION_MILLIS, _ -> {}, ZKConfig.getZKClientConfig(settings))) {
      if (client.exists(paths.masterAddressZNode, false) != null) {
        return Answer.MASTER;
      }
      return client.exists(paths.baseZNode, false) == null ? Answer.NO_HBASE : Answer.NO_MASTER;
    } catch (IOException | KeeperException | IllegalArgumentException unreachable) {
      return Answer.NONE;
    }
  }
}
