package dev.sidekey.client;

import static java.util.stream.Collectors.joining;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.client.ServerJar.State;
import dev.sidekey.client.admin.Errands;
import dev.sidekey.client.admin.ServerProbe;
import dev.sidekey.client.rpc.Futures;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.wire.JarReport;
import dev.sidekey.wire.LinkageProbe;
import dev.sidekey.wire.Protocol;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.CallQueueTooBigException;
import org.apache.hadoop.hbase.ClusterMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** Finds the servers that would abort on opening a table with Sidekey, without risking any. */
record JarCheck(Admin admin) {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final int ATTEMPTS = 4;
  private static final long PAUSE_MILLIS = 250;
  private static final long BUSY_PAUSE_MILLIS = 20;

  /** Every live RegionServer, after the masters if they are asked for. */
  List<ServerJar> survey(boolean withMasters) throws IOException {
    List<ServerJar> servers = live(withMasters);
    List<Optional<ServerJar>> answers =
        Errands.run(
            servers.stream().<Callable<ServerJar>>map(server -> () -> ask(server)).toList(),
            TIMEOUT);
    List<ServerJar> found = new ArrayList<>();
    for (int i = 0; i < servers.size(); i++) {
      found.add(answers.get(i).orElse(servers.get(i)));
    }
    if (found.stream().anyMatch(jar -> jar.state() == State.UNCHECKED)) {
      List<ServerName> left = live(withMasters).stream().map(ServerJar::server).toList();
      found.removeIf(jar -> !left.contains(jar.server()));
    }
    return List.copyOf(found);
  }

  /**
   * Says whether Sidekey is yet to be attached. The masters are asked only then, for an attachment
   * takes two changes, and a master without the jar would refuse the second.
   */
  boolean requireFor(TableDescriptor table) throws IOException {
    boolean attaches = !table.hasCoprocessor(Catalog.COPROCESSOR);
    require(attaches);
    return attaches;
  }

  /** Refuses unless all of them can run this client's tables. */
  void require(boolean withMasters) throws IOException {
    List<ServerJar> servers = survey(withMasters);
    String obstacles =
        servers.stream().map(JarCheck::obstacle).filter(Objects::nonNull).collect(joining("; "));
    if (!obstacles.isEmpty()) {
      boolean mayLackJar =
          servers.stream()
              .anyMatch(jar -> jar.state() == State.MISSING || jar.state() == State.UNCHECKED);
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "Nothing was changed, since "
              + obstacles
              + (mayLackJar
                  ? ". A server without sidekey-server.jar on its classpath aborts when it opens a table with Sidekey"
                  : ""));
    }
  }

  private static @Nullable String obstacle(ServerJar jar) {
    ServerJar.Version version = jar.version();
    return switch (jar.state()) {
      case MISSING -> jar.name() + " lacks Sidekey's jar";
      case UNCHECKED -> jar.name() + " cannot be checked for Sidekey's jar (" + jar.trouble() + ")";
      case INCOMPATIBLE -> jar.name() + " cannot run Sidekey's jar (" + jar.trouble() + ")";
      case INSTALLED ->
          version == null || version.protocol() == Protocol.VERSION
              ? null
              : "%s has Sidekey %s, and this client speaks protocol %d"
                  .formatted(jar.name(), version, Protocol.VERSION);
    };
  }

  private List<ServerJar> live(boolean withMasters) throws IOException {
    ClusterMetrics cluster =
        admin.getClusterMetrics(
            EnumSet.of(
                ClusterMetrics.Option.SERVERS_NAME,
                ClusterMetrics.Option.MASTER,
                ClusterMetrics.Option.BACKUP_MASTERS));
    Stream<ServerName> masters =
        Stream.concat(
            Stream.ofNullable(cluster.getMasterName()), cluster.getBackupMasterNames().stream());
    return Stream.concat(
            masters.filter(master -> withMasters).map(master -> unanswered(master, true)),
            cluster.getServersName().stream().sorted().map(server -> unanswered(server, false)))
        .toList();
  }

  private static ServerJar unanswered(ServerName server, boolean isMaster) {
    String trouble = "no answer in " + TIMEOUT.toSeconds() + " s";
    return new ServerJar(server, isMaster, State.UNCHECKED, null, trouble);
  }

  /**
   * A server may be starting, or the region through which it is asked may be moving. One whose call
   * queue is full is asked again for half of the timeout.
   */
  private ServerJar ask(ServerJar server) throws IOException {
    long busyDeadlineNanos = System.nanoTime() + TIMEOUT.toNanos() / 2;
    for (int attempt = 1; ; ) {
      try {
        return askOnce(server.server(), server.isMaster(), attempt);
      } catch (IOException e) {
        boolean isBusy = e.toString().contains(CallQueueTooBigException.class.getName());
        if (isBusy && System.nanoTime() - busyDeadlineNanos < 0) {
          Futures.await(Futures.after(BUSY_PAUSE_MILLIS));
          continue;
        }
        if (attempt++ == ATTEMPTS) {
          String trouble = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
          return new ServerJar(server.server(), server.isMaster(), State.UNCHECKED, null, trouble);
        }
        Futures.await(Futures.after(PAUSE_MILLIS));
      }
    }
  }

  private ServerJar askOnce(ServerName server, boolean isMaster, int attempt) throws IOException {
    ServerProbe probe = new ServerProbe(admin, server);
    // The last attempt takes the way that no moving region or spent quota can block.
    List<RegionInfo> regions =
        isMaster || attempt == ATTEMPTS ? List.of() : admin.getRegions(server);
    if (regions.isEmpty()) {
      return askByLookup(probe, isMaster);
    }
    String failure =
        probe.failureOfFilter(regions.get(attempt % regions.size()), JarReport.class.getName());
    JarReport report = JarReport.in(failure);
    if (report != null) {
      return toServerJar(server, isMaster, report);
    }
    if (isClassNotFound(failure, JarReport.class.getName())) {
      return new ServerJar(server, isMaster, State.MISSING, null, null);
    }
    throw new IOException(failure);
  }

  private static ServerJar askByLookup(ServerProbe probe, boolean isMaster) throws IOException {
    ServerName server = probe.server();
    String probeFailure = probe.failureOfLookup(LinkageProbe.CLASS_NAME);
    JarReport report = JarReport.in(probeFailure);
    if (report != null) {
      return toServerJar(server, isMaster, report);
    }
    if (isClassLoaded(probeFailure, LinkageProbe.CLASS_NAME)) {
      return new ServerJar(server, isMaster, State.INSTALLED, null, null);
    }
    // Release 0.1.0 has no LinkageProbe, and some JVMs report its failure only the first time.
    boolean hasProbeFailed =
        probeFailure.contains("Could not initialize class " + LinkageProbe.CLASS_NAME);
    if (!hasProbeFailed && !isClassNotFound(probeFailure, LinkageProbe.CLASS_NAME)) {
      throw new IOException(probeFailure);
    }
    String failure = probe.failureOfLookup(Catalog.COPROCESSOR);
    if (isClassNotFound(failure, Catalog.COPROCESSOR)) {
      return new ServerJar(server, isMaster, State.MISSING, null, null);
    }
    if (hasProbeFailed) {
      String linkageError = "Sidekey does not link against its HBase; its log names the member";
      return new ServerJar(server, isMaster, State.INCOMPATIBLE, null, linkageError);
    }
    if (isClassLoaded(failure, Catalog.COPROCESSOR)) {
      return new ServerJar(server, isMaster, State.INSTALLED, null, null);
    }
    throw new IOException(failure);
  }

  private static ServerJar toServerJar(ServerName server, boolean isMaster, JarReport report) {
    var version = new ServerJar.Version(report.release(), report.protocol());
    if (report.linkageError() != null) {
      return new ServerJar(server, isMaster, State.INCOMPATIBLE, version, report.linkageError());
    }
    return report.installed()
        ? new ServerJar(server, isMaster, State.INSTALLED, version, null)
        : new ServerJar(server, isMaster, State.MISSING, null, null);
  }

  private static boolean isClassNotFound(String failure, String className) {
    return failure.contains("ClassNotFoundException: " + className);
  }

  /** Whether the server has loaded the class, and found that it is no request for log entries. */
  private static boolean isClassLoaded(String failure, String className) {
    return failure.contains("ClassCastException: class " + className);
  }
}
