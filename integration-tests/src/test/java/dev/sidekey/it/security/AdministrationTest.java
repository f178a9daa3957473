package dev.sidekey.it.security;

import static dev.sidekey.it.security.Staff.CITY;
import static dev.sidekey.it.security.Staff.GRADE;
import static dev.sidekey.it.security.Staff.ROWS;
import static dev.sidekey.it.security.Staff.SALARY;
import static dev.sidekey.it.security.Staff.key;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.hadoop.hbase.security.access.Permission.Action.ADMIN;
import static org.apache.hadoop.hbase.security.access.Permission.Action.CREATE;
import static org.apache.hadoop.hbase.security.access.Permission.Action.READ;
import static org.apache.hadoop.hbase.security.access.Permission.Action.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.client.Sidekey;
import dev.sidekey.client.TypeCheck;
import dev.sidekey.client.Verification;
import dev.sidekey.it.BulkLoad;
import dev.sidekey.it.Cluster;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.wire.Calls;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.util.Bytes;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Looking after indexes takes the table's admin rights, and those show no data. */
@SecurityTest
class AdministrationTest {
  private static final Index ADDED = Index.named("added").on(CITY, GRADE);

  private final SecuredCluster secured;
  private final Cluster cluster;

  AdministrationTest(SecuredCluster secured) {
    this.secured = secured;
    this.cluster = secured.cluster();
  }

  @Test
  void readingAndWritingAreNotEnough() throws Exception {
    Staff staff = Staff.withoutLabels(secured, Map.of()).fill();
    TableName table = staff.name();
    TableDescriptor before = cluster.admin().getDescriptor(table);
    Caller user = secured.user("user", staff.table(), READ, WRITE);
    Caller clerk = secured.user("clerk", staff.familyOf(CITY), READ);
    Sidekey sidekey = user.sidekey();
    var lease = Calls.Request.newBuilder().setLease(Calls.Lease.newBuilder().setHolder(1));
    var status = Calls.Request.newBuilder().setStatus(Calls.Status.getDefaultInstance());

    for (ThrowingCallable change :
        List.<ThrowingCallable>of(
            () -> sidekey.createIndex(table, ADDED),
            () -> sidekey.dropIndex(table, "by_city"),
            () -> sidekey.detach(table),
            () -> sidekey.pauseBuilds(table),
            () -> sidekey.verify(table, "by_city"),
            () -> sidekey.repair(table, "by_city"),
            () -> user.call(table, verify(table, "by_city")),
            () -> user.call(table, rebuild(table, "by_city")),
            () -> user.call(table, lease),
            () -> clerk.call(table, status))) {
      assertThatThrownBy(change).isInstanceOf(AccessDeniedException.class);
    }
    assertThat(cluster.admin().getDescriptor(table)).isEqualTo(before);
  }

  @ParameterizedTest
  @EnumSource(names = {"ADMIN", "CREATE"})
  void eitherAdminRightIsEnoughByItself(Permission.Action right) throws Exception {
    Staff staff = Staff.withoutLabels(secured, Map.of()).fill();
    TableName table = staff.name();
    Caller admin = secured.user("admin", staff.table(), right);
    Sidekey sidekey = admin.sidekey();

    sidekey.createIndex(table, ADDED);
    admin.call(table, rebuild(table, ADDED.name()));
    sidekey.awaitIndex(table, ADDED.name(), _ -> {});
    assertThat(sidekey.verify(table, ADDED.name()).isConsistent()).isTrue();
    var query = cluster.sidekey().query(table).where(CITY.eq("city 3"));
    assertThat(query.useIndex(ADDED.name()).count()).isEqualTo(ROWS / 5);
    sidekey.dropIndex(table, ADDED.name());
    assertThat(sidekey.indexes(table)).doesNotContain(ADDED);
    sidekey.detach(table);
    assertThat(cluster.admin().getDescriptor(table).getCoprocessorDescriptors()).isEmpty();
  }

  @Test
  void theSampleForANewIndexShowsOnlyValuesThatTheCallerMayRead() throws Exception {
    Staff staff = Staff.withoutLabels(secured, Map.of()).fill();
    Index mistyped = Index.named("mistyped").on(Column.int64("d:city"));
    Caller admin = secured.user("admin", staff.table(), CREATE);

    assertThat(admin.sidekey().planIndex(staff.name(), mistyped, TypeCheck.SAMPLE).toString())
        .doesNotContain("city 0");
    secured.grant(admin, staff.table(), READ);
    assertThatThrownBy(() -> admin.sidekey().planIndex(staff.name(), mistyped, TypeCheck.SAMPLE))
        .hasMessageContaining("city 0");
  }

  @Test
  void aBulkLoadNeedsNoMoreRightsThanWithoutAnIndex() throws Exception {
    Staff staff = Staff.withoutLabels(secured, Map.of()).fill();
    Caller loader = secured.user("loader", staff.table(), CREATE);
    var cell =
        new KeyValue(
            key(ROWS), CITY.familyBytes(), CITY.qualifierBytes(), 1, Bytes.toBytes("Lyon"));
    BulkLoad load = BulkLoad.of(cluster, List.of(cell));
    // A real loader would own the files.
    FileUtil.chmod(load.directory().toUri().getPath(), "a+rwX", true);

    loader
        .user()
        .runAs(
            (PrivilegedExceptionAction<Void>)
                () -> {
                  load.into(staff.name());
                  return null;
                });

    assertThat(cluster.sidekey().query(staff.name()).where(CITY.eq("Lyon")).count()).isOne();
  }

  @Test
  void verifyAndStatusNameAndCountRowsOnlyForThoseWhoMayReadThemAll() throws Exception {
    Staff staff = withUndecodableSalary(Staff.withoutLabels(secured, Map.of()));
    cluster.sidekey().createIndex(staff.name(), ADDED);
    Caller admin = secured.user("admin", staff.table(), ADMIN);
    secured.grant(admin, staff.familyOf(CITY), READ);

    assertTellsNothingOfRows(admin.sidekey(), staff);
    secured.grant(admin, staff.table(), READ);
    assertNamesTheUndecodableRow(admin.sidekey(), staff);
    assertThat(admin.sidekey().status(staff.name()))
        .allMatch(region -> region.indexes().stream().anyMatch(index -> index.rowsBuilt() > 0));
  }

  @Test
  void underLabelsOnlyASuperuserMayReadAllRows() throws Exception {
    Staff staff = withUndecodableSalary(Staff.withLabels(secured));

    assertTellsNothingOfRows(secured.user("admin", staff.table(), ADMIN, READ).sidekey(), staff);
    assertNamesTheUndecodableRow(cluster.sidekey(), staff);
  }

  @Test
  void aVerificationThatTakesSeveralCallsCarriesNoKeyOrValueBetweenThem() throws Exception {
    Staff staff = Staff.withoutLabels(secured, Map.of());
    staff.put(0, 6000, number -> CITY.addTo(new Put(key(2 * number)), "city " + number));
    Caller admin = secured.user("admin", staff.table(), ADMIN);
    SlowAdmission.addTo(cluster, staff.name(), Duration.ofMillis(1050));

    List<Calls.Part> parts = admin.call(staff.name(), verify(staff.name(), "by_city"));

    assertThat(parts).anyMatch(part -> part.getFindings().hasResume());
    assertThat(parts)
        .map(part -> new String(part.toByteArray(), ISO_8859_1))
        .noneMatch(answer -> answer.matches("(?s).*(row\\d|city \\d).*"));
    assertThat(admin.sidekey().verify(staff.name(), "by_city").isConsistent()).isTrue();
  }

  private static Staff withUndecodableSalary(Staff staff) throws IOException {
    return staff
        .fill()
        .put(
            7,
            8,
            number ->
                new Put(key(number))
                    .addColumn(SALARY.familyBytes(), SALARY.qualifierBytes(), new byte[3]));
  }

  private static void assertTellsNothingOfRows(Sidekey sidekey, Staff staff) throws IOException {
    assertThat(sidekey.verify(staff.name(), "by_salary"))
        .isEqualTo(new Verification("by_salary", 0, 0, Map.of(), List.of()));
    assertThat(sidekey.status(staff.name()))
        .flatMap(region -> region.indexes())
        .allMatch(index -> index.built() && index.rowsBuilt() == 0 && index.unsureRows() == 0);
  }

  private static void assertNamesTheUndecodableRow(Sidekey sidekey, Staff staff)
      throws IOException {
    Verification found = sidekey.verify(staff.name(), "by_salary");
    assertThat(found.rowsChecked()).isEqualTo(ROWS);
    assertThat(found.examples()).map(Verification.Finding::row).containsExactly(key(7));
  }

  private Calls.Request.Builder verify(TableName table, String index) throws IOException {
    return Calls.Request.newBuilder()
        .setVerify(Calls.Verify.newBuilder().setIndexId(id(table, index)));
  }

  private Calls.Request.Builder rebuild(TableName table, String index) throws IOException {
    return Calls.Request.newBuilder()
        .setRebuild(Calls.Rebuild.newBuilder().setIndexId(id(table, index)));
  }

  private long id(TableName table, String index) throws IOException {
    return Catalog.indexes(cluster.admin().getDescriptor(table), _ -> {}).stream()
        .filter(definition -> definition.index().name().equals(index))
        .findFirst()
        .orElseThrow()
        .id();
  }
}
