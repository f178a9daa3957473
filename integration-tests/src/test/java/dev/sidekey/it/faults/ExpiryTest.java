package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Expectation.findsNothing;
import static dev.sidekey.it.faults.Fixtures.A;
import static dev.sidekey.it.faults.Fixtures.B;
import static dev.sidekey.it.faults.Fixtures.BY_AB;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.BY_N;
import static dev.sidekey.it.faults.Fixtures.BY_V;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.N;
import static dev.sidekey.it.faults.Fixtures.V;
import static dev.sidekey.it.faults.Fixtures.X;
import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.put;

import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import java.io.IOException;
import java.time.Duration;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Increment;
import org.junit.jupiter.api.Test;

/** Cells that go, and older ones that come back, with no write to tell the index. */
@ClusterTest
record ExpiryTest(Cluster cluster) {
  private static final int HOUR_SECONDS = 3600;

  @Test
  void aFamilyTtlEndsAMatch() throws Exception {
    Subject table = withFamilyTtl();
    table.write(put("r", C, "A", expiringIn(2)), put("r", X, 1L), put("stays", C, "A"));
    Await.until("the cell expires", () -> table.scan().getFirst().size() == 1);
    table.verify();
    table.expectAlways(finds(C.eq("A"), "stays"));
  }

  @Test
  void aRaisedFamilyTtlKeepsAMatchAndALoweredOneEndsIt() throws Exception {
    Subject table = withFamilyTtl();
    long timestamp = expiringIn(5);
    table.write(put("r", C, "A", timestamp));
    setTtl(table, 2 * HOUR_SECONDS);
    Await.until("the first TTL has passed", () -> expiringIn(0) > timestamp);
    table.expectAlways(finds(C.eq("A"), "r"));
    setTtl(table, HOUR_SECONDS);
    table.expectAlways(findsNothing(C.eq("A")));
  }

  @Test
  void minVersionsOutlivesTheFamilyTtl() throws Exception {
    Subject table =
        Subject.create(
            cluster,
            settings ->
                settings.modifyColumnFamily(
                    Subject.family("v")
                        .setMaxVersions(3)
                        .setMinVersions(1)
                        .setTimeToLive(HOUR_SECONDS)
                        .build()),
            BY_V);
    table.write(put("r", V, "A", 1), put("r", V, "B", 2));
    table.expectAlways(findsNothing(V.eq("A")), finds(V.eq("B"), "r"));
  }

  @Test
  void cellTtls() throws Exception {
    Subject table = Subject.create(cluster, BY_AB, BY_V, BY_N);
    long ttl = 1500;
    table.write(put("pair", A, 1L), put("pair", B, 2L).setTTL(ttl));
    table.write(put("versions", V, "A", 1), put("versions", V, "B").setTTL(ttl));
    table.write(increment("counts on").setTTL(Duration.ofHours(1).toMillis()));
    table.write(increment("last").setTTL(ttl));
    Await.until("the last cell expires", () -> table.scan().size() == 3);
    table.expectAlways(
        findsNothing(A.eq(1L).and(B.eq(2L))),
        finds(A.eq(1L), "pair"),
        finds(V.eq("A"), "versions"),
        findsNothing(V.eq("B")),
        finds(N.eq(1L), "counts on"));
  }

  private static Increment increment(String row) {
    return new Increment(bytes(row)).addColumn(N.family(), N.qualifier(), 1);
  }

  private Subject withFamilyTtl() throws IOException {
    return Subject.create(
        cluster, settings -> settings.modifyColumnFamily(familyWithTtl(HOUR_SECONDS)), BY_C);
  }

  private void setTtl(Subject table, int seconds) throws IOException {
    cluster.admin().modifyColumnFamily(table.name(), familyWithTtl(seconds));
  }

  private static ColumnFamilyDescriptor familyWithTtl(int seconds) {
    return Subject.family("d").setTimeToLive(seconds).build();
  }

  /** A timestamp that a TTL of an hour ends this soon. */
  private static long expiringIn(int seconds) {
    return System.currentTimeMillis() + (seconds - HOUR_SECONDS) * 1000L;
  }
}
