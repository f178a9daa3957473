package dev.sidekey.it.security;

import static dev.sidekey.it.security.Staff.CITY;
import static dev.sidekey.it.security.Staff.SALARY;
import static dev.sidekey.it.security.Staff.key;
import static org.apache.hadoop.hbase.security.access.Permission.Action.READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.Query;
import dev.sidekey.client.Sidekey;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.quotas.QuotaSettingsFactory;
import org.apache.hadoop.hbase.quotas.RpcThrottlingException;
import org.apache.hadoop.hbase.quotas.ThrottleType;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Queries count against their caller's throttles. These allow so much a day, and never refill. */
@SecurityTest
class QuotaTest {
  private static final int ROWS = 2000;
  private static final int BYTES_ALLOWED = 20_000;

  private final SecuredCluster secured;
  private final Cluster cluster;
  private final Staff staff;
  private final List<Connection> connections = new ArrayList<>();

  QuotaTest(SecuredCluster secured) throws IOException {
    this.secured = secured;
    this.cluster = secured.cluster();
    // All in one region, since each server keeps its own account.
    this.staff =
        Staff.withoutLabels(secured, Map.of())
            .put(0, ROWS, row -> SALARY.addTo(CITY.addTo(new Put(key(2 * row)), "Lyon"), 7L));
  }

  @AfterEach
  void disconnect() throws IOException {
    for (Connection connection : connections) {
      connection.close();
    }
  }

  @Test
  void eachCallIsARequest() throws Exception {
    Caller reader = secured.user("reader", staff.table(), READ);
    Query query = throttled(reader, ThrottleType.REQUEST_NUMBER, 3).where(CITY.eq("Lyon"));

    for (int allowed = 0; allowed < 3; allowed++) {
      assertThat(query.count()).isEqualTo(ROWS);
    }
    assertThrottled(query::count);
    Caller other = secured.user("other", staff.table(), READ);
    assertThat(other.sidekey().query(staff.name()).where(CITY.eq("Lyon")).count()).isEqualTo(ROWS);
  }

  @Test
  void rowsAndEntriesCountAsBytesRead() throws Exception {
    Query fetching =
        throttled(
            secured.user("fetching", staff.table(), READ), ThrottleType.READ_SIZE, BYTES_ALLOWED);
    Query counting =
        throttled(
            secured.user("counting", staff.table(), READ), ThrottleType.READ_SIZE, BYTES_ALLOWED);

    assertThat(fetching.where(CITY.eq("Paris")).count()).isZero();
    assertThat(Rows.all(fetching.where(CITY.eq("Lyon")).limit(250).scan())).hasSize(250);
    assertThrottled(fetching.where(CITY.eq("Paris"))::count);

    assertThat(counting.where(CITY.eq("Lyon")).sum(SALARY)).isEqualByComparingTo("14000");
    assertThrottled(counting.where(CITY.eq("Paris"))::count);
  }

  @Test
  void hiddenMatchesCostNothingSoThatTheQuotaCannotCountThem() throws Exception {
    Caller clerk = secured.user("clerk", staff.familyOf(CITY), READ);
    Query query = throttled(clerk, ThrottleType.READ_SIZE, BYTES_ALLOWED);

    // The whole row is asked for, so a filter hides the salary and the caller is not refused.
    assertThat(Rows.all(query.where(SALARY.eq(7L)).scan())).isEmpty();
    assertThat(query.where(CITY.eq("Lyon")).count()).isEqualTo(ROWS);
  }

  /** Over a connection that does not wait for the quota to refill. */
  private Query throttled(Caller caller, ThrottleType type, long allowed) throws IOException {
    cluster
        .admin()
        .setQuota(QuotaSettingsFactory.throttleUser(caller.name(), type, allowed, TimeUnit.DAYS));
    cluster.servers().live().forEach(server -> server.getRegionServerRpcQuotaManager().reload());
    var impatient = new Configuration(cluster.configuration());
    impatient.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 1);
    connections.add(ConnectionFactory.createConnection(impatient, caller.user()));
    return Sidekey.on(connections.getLast()).query(staff.name());
  }

  private static void assertThrottled(ThrowingCallable question) {
    assertThatThrownBy(question).hasStackTraceContaining(RpcThrottlingException.class.getName());
  }
}
