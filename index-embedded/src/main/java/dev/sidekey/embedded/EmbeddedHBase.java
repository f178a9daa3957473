package dev.sidekey.embedded;

import static dev.sidekey.embedded.EmbeddedSettings.LOOPBACK;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalInt;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/**
 * A real HBase in this process: ZooKeeper, a master and RegionServers, all on loopback. Its data
 * stays in its directory, and a write that it acknowledged survives a kill of the process. It
 * refuses tables and regions beyond what the JVM's heap and its limit on open files can hold.
 *
 * <pre>{@code
 * try (EmbeddedHBase hbase = EmbeddedHBase.start(directory, 0, 2);
 *     Connection connection = ConnectionFactory.createConnection(hbase.configuration())) { ... }
 * }</pre>
 */
public final class EmbeddedHBase implements AutoCloseable {
  private static final String PORT_FILE = "port";
  private static final int TICK_MILLIS = 6000;

  /** What to close, the last opened first. */
  private final Deque<Closeable> opened = new ArrayDeque<>();

  private final int port;
  private final Configuration clients;
  private final LocalServers cluster;

  public static EmbeddedHBase start(Path directory, int port, int servers) throws IOException {
    return start(directory, port, servers, new Configuration(false));
  }

  /**
   * Starts HBase, and returns once the tables that it already had are open.
   *
   * @param port ZooKeeper's, which is all that a client needs; 0 takes a free one
   * @param extra further settings; they cannot change addresses or the directory
   * @throws DirectoryInUseException if an HBase is running in {@code directory}
   */
  public static EmbeddedHBase start(Path directory, int port, int servers, Configuration extra)
      throws IOException {
    if (servers < 1) {
      throw new IllegalArgumentException("HBase needs at least one server, not " + servers);
    }
    Prerequisites.check();
    return new EmbeddedHBase(Files.createDirectories(directory).toRealPath(), port, servers, extra);
  }

  private EmbeddedHBase(Path directory, int wantedPort, int servers, Configuration extra)
      throws IOException {
    opened.push(DirectoryLock.acquire(directory));
    try {
      Path portFile = directory.resolve(PORT_FILE);
      Files.deleteIfExists(portFile);
      Capacity.ofThisJvm().checkStartup(EmbeddedSettings.getRootDirectory(directory));
      port = startZooKeeper(directory.resolve("zookeeper"), wantedPort, opened);
      clients = EmbeddedSettings.forClients(port, extra);
      cluster =
          startServers(EmbeddedSettings.forServers(clients, directory, servers), servers, opened);
      Path draft = Files.writeString(directory.resolve(PORT_FILE + ".new"), port + "\n");
      Files.move(draft, portFile, StandardCopyOption.ATOMIC_MOVE);
      opened.push(() -> Files.deleteIfExists(portFile));
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(() -> closeAll(opened), e::addSuppressed);
      throw e;
    }
  }

  /** The port of the HBase that holds {@code directory}; empty while it starts or stops. */
  public static OptionalInt portOf(Path directory) throws IOException {
    try {
      return OptionalInt.of(
          Integer.parseInt(Files.readString(directory.resolve(PORT_FILE)).strip()));
    } catch (NoSuchFileException notReady) {
      return OptionalInt.empty();
    }
  }

  /** What a client needs to reach the embedded HBase whose ZooKeeper is on {@code port}. */
  public static Configuration configuration(int port) {
    return EmbeddedSettings.forClients(port, new Configuration(false));
  }

  /** A new copy of the settings for a client. */
  public Configuration configuration() {
    return new Configuration(clients);
  }

  /** ZooKeeper's {@code host:port}. */
  public String address() {
    return LOOPBACK + ":" + port;
  }

  /** Waits until the master stops: after {@link #close}, a client's request, or a failure. */
  public void awaitStop() throws InterruptedException {
    cluster.awaitMasterStop();
  }

  /** Stops HBase. Once this returns, nothing writes to its directory. */
  @Override
  public synchronized void close() throws IOException {
    closeAll(opened);
  }

  static void closeAll(Deque<Closeable> opened) throws IOException {
    Closeable[] all = opened.toArray(Closeable[]::new);
    opened.clear();
    // HBase and ZooKeeper do not wait for their threads if the caller is interrupted.
    boolean interrupted = Thread.interrupted();
    try {
      IOUtils.close(all);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static int startZooKeeper(Path data, int port, Deque<Closeable> opened)
      throws IOException {
    // Tables do not depend on it, and a killed run's sessions would hold up this one.
    FileUtils.deleteDirectory(data.toFile());
    ZooKeeperServer server = new ZooKeeperServer(data.toFile(), data.toFile(), TICK_MILLIS);
    opened.push(server.getTxnLogFactory()::close);
    ServerCnxnFactory listener;
    try {
      listener =
          ServerCnxnFactory.createFactory(
              new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 0);
    } catch (BindException e) {
      throw new IOException("Cannot listen on port " + port + ": " + e.getMessage(), e);
    }
    opened.push(listener::shutdown);
    try {
      listener.startup(server);
    } catch (InterruptedException e) {
      throw interrupted();
    }
    return listener.getLocalPort();
  }

  private static LocalServers startServers(
      Configuration settings, int servers, Deque<Closeable> opened) throws IOException {
    opened.push(WriteFence.open(settings));
    // The servers' threads inherit the context class loader of this one.
    Thread caller = Thread.currentThread();
    ClassLoader callerLoader = caller.getContextClassLoader();
    if (EmbeddedSettings.minimizesStoreHeap(settings)) {
      caller.setContextClassLoader(new HadoopDefaultsFilter(callerLoader));
    }
    try {
      LocalServers cluster = new LocalServers(settings, servers);
      opened.push(cluster);
      cluster.start();
      return cluster;
    } catch (InterruptedException e) {
      throw interrupted();
    } finally {
      caller.setContextClassLoader(callerLoader);
    }
  }

  private static InterruptedIOException interrupted() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("Interrupted while HBase was starting");
  }
}
