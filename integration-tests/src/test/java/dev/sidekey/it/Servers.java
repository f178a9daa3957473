package dev.sidekey.it;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hbase.MiniHBaseCluster;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.util.JVMClusterUtil.RegionServerThread;

/** The cluster's RegionServers. Tells those that a test killed from those that aborted. */
public final class Servers {
  static final int COUNT = 2;

  private final MiniHBaseCluster cluster;
  private final Set<ServerName> accountedFor = ConcurrentHashMap.newKeySet();

  Servers(MiniHBaseCluster cluster) {
    this.cluster = cluster;
  }

  public List<HRegionServer> live() {
    return all().stream().filter(server -> !isDown(server)).toList();
  }

  /** Kills a server with no flush, starts another, and waits until its logs are replayed. */
  public void kill(ServerName server) throws Exception {
    accountedFor.add(server);
    HRegionServer victim = cluster.getRegionServer(server);
    cluster.killRegionServer(server);
    startOne();
    cluster.waitForRegionServerToStop(server, Long.MAX_VALUE);
    // In a real kill, the coprocessors' background work would end with the process.
    victim.getRegions().forEach(region -> region.getCoprocessorHost().postClose(true));
    Await.until(
        server + " is recovered",
        () -> {
          var manager = cluster.getMaster().getServerManager();
          return manager.getDeadServers().isDeadServer(server)
              && !manager.areDeadServersInProgress();
        });
  }

  /** Replaces the servers that went down unasked since the last call, and names them. */
  public List<ServerName> replaceLost() throws IOException {
    List<ServerName> lost =
        all().stream()
            .filter(Servers::isDown)
            .map(HRegionServer::getServerName)
            .filter(name -> !accountedFor.contains(name))
            .toList();
    for (ServerName server : lost) {
      accountedFor.add(server);
      startOne();
    }
    return lost;
  }

  private void startOne() throws IOException {
    cluster.startRegionServer().waitForServerOnline();
  }

  private List<HRegionServer> all() {
    return cluster.getRegionServerThreads().stream()
        .map(RegionServerThread::getRegionServer)
        .toList();
  }

  private static boolean isDown(HRegionServer server) {
    return server.isAborted() || server.isStopped();
  }
}
