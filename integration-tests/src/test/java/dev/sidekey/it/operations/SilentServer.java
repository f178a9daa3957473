package dev.sidekey.it.operations;

import dev.sidekey.it.Cluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import org.apache.hadoop.hbase.ServerMetricsBuilder;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.master.ServerManager;

/** A RegionServer that the master takes to be alive, but that refuses every connection. */
final class SilentServer implements AutoCloseable {
  private final Cluster cluster;
  private final Socket port = closedPort();
  final ServerName name = ServerName.valueOf("127.0.0.1", port.getLocalPort(), 1);

  SilentServer(Cluster cluster) throws IOException {
    this.cluster = cluster;
    manager().regionServerReport(name, ServerMetricsBuilder.of(name));
  }

  /** Holds a port of this machine, on which nothing listens. */
  static Socket closedPort() throws IOException {
    Socket socket = new Socket();
    socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    return socket;
  }

  @Override
  public void close() throws IOException {
    manager().moveFromOnlineToDeadServers(name);
    cluster.admin().clearDeadServers(List.of(name));
    port.close();
  }

  private ServerManager manager() {
    return cluster.utility().getMiniHBaseCluster().getMaster().getServerManager();
  }
}
