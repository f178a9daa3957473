package dev.sidekey.it.security;

import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.io.crypto.KeyProviderForTesting;
import org.apache.hadoop.hbase.quotas.QuotaTableUtil;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.access.AccessController;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.PermissionStorage;
import org.apache.hadoop.hbase.security.access.TablePermission;
import org.apache.hadoop.hbase.security.access.UserPermission;
import org.apache.hadoop.hbase.security.token.TokenProvider;
import org.apache.hadoop.hbase.security.visibility.VisibilityConstants;
import org.apache.hadoop.hbase.security.visibility.VisibilityController;
import org.apache.hadoop.security.NullGroupsMapping;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * HBase with Kerberos, encrypted calls, permissions, visibility labels and quotas. The cluster's
 * own connection is a superuser's.
 */
final class SecuredCluster implements AutoCloseable {
  static final String REGION_OBSERVERS = "hbase.coprocessor.region.classes";

  private final Kdc kdc = new Kdc();
  private final List<Caller> callers = new ArrayList<>();
  private final Cluster cluster;

  SecuredCluster() throws Exception {
    Kdc.Principal service = kdc.add("hbase/localhost");
    Map<String, String> settings = settings(service);
    var hadoop = new Configuration();
    settings.forEach(hadoop::set);
    UserGroupInformation.setConfiguration(hadoop);
    UserGroupInformation.loginUserFromKeytab(service.name(), service.keytab());
    cluster = Cluster.onLocalFiles(2, settings);
    for (TableName table :
        List.of(
            PermissionStorage.ACL_TABLE_NAME,
            VisibilityConstants.LABELS_TABLE_NAME,
            QuotaTableUtil.QUOTA_TABLE_NAME)) {
      Await.until(
          table + " is served",
          () -> cluster.admin().tableExists(table) && cluster.admin().isTableAvailable(table));
    }
  }

  private static Map<String, String> settings(Kdc.Principal service) {
    String access = AccessController.class.getName();
    String both = access + "," + VisibilityController.class.getName();
    Map<String, String> settings = new HashMap<>();
    settings.put("hadoop.security.authentication", "kerberos");
    settings.put("hadoop.security.group.mapping", NullGroupsMapping.class.getName());
    settings.put("hbase.security.authentication", "kerberos");
    settings.put("hbase.security.authorization", "true");
    settings.put("hbase.rpc.protection", "privacy");
    for (String role : List.of("master", "regionserver")) {
      settings.put("hbase." + role + ".kerberos.principal", service.name());
      settings.put("hbase." + role + ".keytab.file", service.keytab());
    }
    settings.put("hbase.coprocessor.master.classes", both);
    settings.put("hbase.coprocessor.regionserver.classes", access);
    settings.put(REGION_OBSERVERS, both + "," + TokenProvider.class.getName());
    settings.put("hbase.quota.enabled", "true");
    settings.put("hbase.crypto.keyprovider", KeyProviderForTesting.class.getName());
    settings.put("hbase.crypto.master.key.name", "hbase");
    return settings;
  }

  Cluster cluster() {
    return cluster;
  }

  Kdc kdc() {
    return kdc;
  }

  /** A new user with a Kerberos ticket, and no rights. */
  Caller user(String role) throws Exception {
    Kdc.Principal principal = kdc.add(role + callers.size());
    User user =
        User.create(
            UserGroupInformation.loginUserFromKeytabAndReturnUGI(
                principal.name(), principal.keytab()));
    callers.add(
        new Caller(user, ConnectionFactory.createConnection(cluster.configuration(), user)));
    return callers.getLast();
  }

  /** A new user with one grant. */
  Caller user(String role, Permission.Builder scope, Permission.Action... actions)
      throws Exception {
    Caller caller = user(role);
    grant(caller, scope, actions);
    return caller;
  }

  /** Returns once the master and every RegionServer know of it. */
  void grant(Caller caller, Permission.Builder scope, Permission.Action... actions)
      throws Exception {
    var granted = (TablePermission) scope.withActions(actions).build();
    cluster.admin().grant(new UserPermission(caller.name(), granted), true);
    Await.until(
        "the servers know of " + granted,
        () ->
            Stream.concat(
                    cluster.servers().live().stream(),
                    Stream.of(cluster.utility().getMiniHBaseCluster().getMaster()))
                .map(server -> server.getAccessChecker().getAuthManager())
                .allMatch(known ->
                    known.authorizeUserTable(
                        caller.user(),
                        granted.getTableName(),
                        granted.getFamily(),
                        granted.getQualifier(),
                        actions[0])));
  }

  @Override
  public void close() throws Exception {
    try (kdc;
        cluster) {
      for (Caller caller : callers) {
        caller.connection().close();
      }
    }
  }
}
