package dev.sidekey.it.security;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.apache.kerby.kerberos.kerb.client.KrbClient;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;

/** A Kerberos realm on loopback. Starting it points this JVM at it. */
final class Kdc implements AutoCloseable {
  private static final String REALM = "SIDEKEY.TEST";

  private final SimpleKdcServer server = new SimpleKdcServer();
  private final Path directory;

  record Principal(String name, String keytab) {}

  Kdc() throws IOException, KrbException {
    directory = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "kdc");
    server.setWorkDir(directory.toFile());
    server.setKdcRealm(REALM);
    server.setKdcHost("localhost");
    server.setAllowUdp(false);
    server.setKdcTcpPort(HBaseTestingUtility.randomFreePort());
    server.init();
    server.start();
  }

  Principal add(String name) throws KrbException {
    Path keytab = keytab(name);
    var principal = new Principal(name + "@" + REALM, keytab.toString());
    server.createAndExportPrincipals(keytab.toFile(), principal.name());
    return principal;
  }

  /** Does what kinit does, and returns the ticket cache. */
  Path ticketCache(String name) throws KrbException {
    Path cache = directory.resolve(name + ".ccache");
    KrbClient client = server.getKrbClient();
    client.storeTicket(
        client.requestTgt(name + "@" + REALM, keytab(name).toFile()), cache.toFile());
    return cache;
  }

  private Path keytab(String name) {
    return directory.resolve(name.replace('/', '-') + ".keytab");
  }

  @Override
  public void close() throws KrbException {
    server.stop();
  }
}
