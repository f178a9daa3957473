package dev.sidekey.it.deployment;

import dev.sidekey.it.ChildJvm;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.master.HMaster;
import org.apache.hadoop.hbase.regionserver.HRegionServer;

/** A master or a RegionServer. It keeps its port from one start to the next. */
final class Daemon {
  /** Below the ports that outgoing connections take, which could steal one during a restart. */
  private static final AtomicInteger NEXT_PORT = new AtomicInteger(21_000);

  private final Path java;
  private final Path directory;
  private final List<Path> hbaseJars;
  private final Class<?> main;
  private final String role;
  private final int port = freePort();
  private List<Path> lib = List.of();
  private ChildJvm jvm;
  private long startedAt;

  private Daemon(Path java, Path directory, List<Path> hbaseJars, Class<?> main, String role) {
    this.java = java;
    this.directory = directory;
    this.hbaseJars = hbaseJars;
    this.main = main;
    this.role = role;
  }

  /** {@code directory} holds its hbase-site.xml, and gets its log. */
  static Daemon master(Path java, Path directory, List<Path> hbaseJars) {
    return new Daemon(java, directory, hbaseJars, HMaster.class, "master");
  }

  static Daemon regionServer(Path java, Path directory, List<Path> hbaseJars) {
    return new Daemon(java, directory, hbaseJars, HRegionServer.class, "regionserver");
  }

  /** With {@code jars} added to HBase's lib folder. */
  void start(List<Path> jars) throws IOException {
    List<Path> classpath = new ArrayList<>(List.of(directory));
    classpath.addAll(hbaseJars);
    classpath.addAll(jars);
    lib = jars;
    startedAt = System.currentTimeMillis();
    jvm =
        ChildJvm.start(
            java,
            classpath,
            Map.of(),
            directory.resolve(role + "-" + port + ".log"),
            main.getName(),
            "-Dhbase." + role + ".port=" + port,
            "start");
  }

  List<Path> lib() {
    return lib;
  }

  ChildJvm jvm() {
    return jvm;
  }

  String address() {
    return "localhost:" + port;
  }

  /** Whether HBase gave this name to its latest start. */
  boolean isNamed(ServerName name) {
    return name.getPort() == port && name.getStartcode() >= startedAt;
  }

  static int freePort() {
    while (true) {
      try (var socket =
          new ServerSocket(NEXT_PORT.getAndIncrement(), 0, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (IOException _) {
        // It is taken, and the next may not be.
      }
    }
  }
}
