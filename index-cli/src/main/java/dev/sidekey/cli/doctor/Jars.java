package dev.sidekey.cli.doctor;

import dev.sidekey.client.ServerJar;
import dev.sidekey.client.Sidekey;
import dev.sidekey.wire.JarReport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hbase.client.Connection;

/** Checks that every server has Sidekey's jar, and the same one. */
record Jars(Connection connection) {
  private static final String INSTALL =
      "Put sidekey-server.jar, and no other copy of it, in HBase's lib folder there, and restart the server.";

  List<Finding> check() throws IOException {
    JarReport report = JarReport.own();
    ServerJar.Version own = new ServerJar.Version(report.release(), report.protocol());
    List<ServerJar> servers = Sidekey.on(connection).servers();
    boolean allAlike =
        servers.stream().map(ServerJar::version).filter(Objects::nonNull).distinct().count() == 1;
    List<Finding> findings = new ArrayList<>();
    for (ServerJar server : servers) {
      ServerJar.Version version = server.version();
      String the = "The " + server.name();
      if (server.state() == ServerJar.State.MISSING) {
        findings.add(
            Check.JAR.fault(
                the
                    + " lacks Sidekey's jar, and "
                    + (server.isMaster()
                        ? "cannot create, alter or split a table with Sidekey"
                        : "would abort on opening a table with Sidekey"),
                INSTALL));
      } else if (server.state() == ServerJar.State.UNCHECKED) {
        findings.add(
            Check.JAR.fault(
                the + " cannot be checked for Sidekey's jar: " + server.trouble(),
                "See that it runs, on Java 17 or later, and that this machine can reach it."));
      } else if (server.state() == ServerJar.State.INCOMPATIBLE) {
        findings.add(
            Check.JAR.fault(
                the + " cannot run Sidekey's jar: " + server.trouble(),
                "Install a Sidekey release that supports this HBase version, or detach the tables."));
      } else if (version != null && !version.equals(own)) {
        String cause = the + " has Sidekey " + version + ", and this command is " + own;
        findings.add(
            allAlike && version.protocol() == own.protocol()
                ? Check.JAR.warning(
                    cause, "They work together. Upgrade the older one when you can.")
                : Check.JAR.fault(cause, "Use one release everywhere. " + INSTALL));
      } else if (version == null && !server.isMaster()) {
        findings.add(
            Check.JAR.skipped(
                the + " has the jar, but holds no region through which to ask for its version",
                ""));
      }
    }
    return findings;
  }
}
