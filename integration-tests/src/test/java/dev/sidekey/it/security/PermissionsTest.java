package dev.sidekey.it.security;

import static dev.sidekey.it.security.Staff.CITY;
import static dev.sidekey.it.security.Staff.GRADE;
import static dev.sidekey.it.security.Staff.NAME;
import static dev.sidekey.it.security.Staff.ROWS;
import static dev.sidekey.it.security.Staff.SALARY;
import static dev.sidekey.it.security.Staff.key;
import static org.apache.hadoop.hbase.security.access.Permission.Action.EXEC;
import static org.apache.hadoop.hbase.security.access.Permission.Action.READ;
import static org.apache.hadoop.hbase.security.access.Permission.Action.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.AsyncSidekey;
import dev.sidekey.client.Query;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.Rows;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.util.Bytes;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Under AccessController, a caller learns nothing through an index that a scan would hide. */
@SecurityTest
class PermissionsTest {
  private final SecuredCluster secured;
  private final Cluster cluster;

  PermissionsTest(SecuredCluster secured) {
    this.secured = secured;
    this.cluster = secured.cluster();
  }

  @Test
  void readingTheTableIsEnoughToQueryItFromEntriesAlone() throws Exception {
    Staff staff = Staff.withoutLabels(secured, Map.of()).fill();
    Caller reader = secured.user("reader", staff.table(), READ);
    var view = new View(reader, staff);

    view.assertSameAsScan();
    var cost = view.query().where(CITY.eq("city 3")).select(SALARY).analyze().cost();
    assertThat(cost.entriesRead()).isPositive();
    assertThat(cost.rowsFetched()).isZero();
    try (var async =
        ConnectionFactory.createAsyncConnection(cluster.configuration(), reader.user()).get()) {
      assertThat(AsyncSidekey.on(async).query(staff.name()).where(CITY.eq("city 3")).count().get())
          .isEqualTo(ROWS / 5);
    }
    assertThat(view.scan(new Scan().addFamily(Bytes.toBytes("_i")))).isEmpty();
  }

  @Test
  void writersNeedNoRightsOnTheIndexFamilyThroughSplitsAndCompactions() throws Exception {
    Staff staff = Staff.withoutLabels(secured, Map.of()).fill();
    Caller writer = secured.user("writer", staff.familyOf(CITY), WRITE);
    var reader = new View(secured.user("reader", staff.table(), READ), staff);

    try (var table = writer.sidekey().table(staff.name())) {
      table.put(CITY.addTo(new Put(key(0)), "Lyon"));
      cluster.split(staff.name(), key(30));
      table.put(CITY.addTo(new Put(key(40)), "Lyon"));
      table.put(CITY.addTo(new Put(key(41)), "Lyon"));
      secured.grant(writer, staff.familyOf(SALARY), WRITE);
      secured.grant(writer, staff.familyOf(GRADE), WRITE);
      table.increment(
          new Increment(key(40))
              .addColumn(SALARY.familyBytes(), SALARY.qualifierBytes(), 5000)
              .setReturnResults(false));
      table.delete(new Delete(key(41)));
    }
    cluster.majorCompact(staff.name());

    assertThat(reader.query().where(CITY.eq("Lyon")).count()).isEqualTo(2);
    assertThat(reader.query().where(SALARY.ge(5000L)).count()).isOne();
    reader.assertSameAsScan();
    assertAllDenied(new View(writer, staff).query());
  }

  @Test
  void aHashedTableOpensUnderItsKeysWithoutRightsOnItsDescriptor() throws Exception {
    TableName name = cluster.uniqueName("hashed");
    cluster.sidekey().createTable(name, KeyLayout.hash().regions(2), "d");
    Caller user = secured.user("user", Permission.newBuilder(name), READ, WRITE);

    assertDenied(() -> user.connection().getAdmin().getDescriptor(name));
    try (var table = user.sidekey().table(name)) {
      table.put(inCity3(1));
      assertThat(CITY.valueIn(table.get(new Get(key(1))))).isEqualTo("city 3");
    }
  }

  @Test
  void aStrangerLearnsNothingNotEvenWhichIndexesThereAre() throws Exception {
    Staff staff = Staff.withoutLabels(secured, Map.of()).fill();
    Query query = new View(secured.user("stranger"), staff).query();

    assertAllDenied(query);
    assertDenied(query.useIndex("by_nothing").where(CITY.eq("city 3"))::count);
    assertDenied(query.where(Column.text("d:unindexed").eq("x"))::count);
    assertDenied(query.allowScan()::count);
  }

  @Test
  void aReaderOfOneFamilyIsBlindToTheOthers() throws Exception {
    Staff staff = Staff.withoutLabels(secured, Map.of()).fill();
    var clerk = new View(secured.user("clerk", staff.familyOf(CITY), READ), staff);

    clerk.assertBlindTo(() -> changeSalaries(staff));
    assertThat(Rows.all(clerk.query().where(CITY.eq("city 3")).scan()))
        .hasSize(ROWS / 5)
        .allMatch(row -> NAME.valueIn(row) != null && SALARY.valueIn(row) == null);
    assertDenied(clerk.query().where(SALARY.ge(0L))::count);
  }

  @Test
  void aReaderOfOneColumnIsBlindToThoseThatItsIndexCovers() throws Exception {
    Staff staff = Staff.withoutLabels(secured, Map.of()).fill();
    var intern = new View(secured.user("intern", staff.only(CITY), READ), staff);

    intern.assertBlindTo(() -> {
      changeSalaries(staff);
      staff.put(0, 2 * ROWS, number -> NAME.addTo(new Put(key(number)), "name 3"));
    });
    assertThat(intern.query().where(CITY.eq("city 3")).count()).isEqualTo(ROWS / 5);
    assertDenied(intern.query().where(NAME.eq("name 3"))::count);
  }

  @Test
  void aReaderOfSomeCellsIsBlindToTheRest() throws Exception {
    Staff staff =
        Staff.withoutLabels(secured, Map.of("hbase.security.access.early_out", "false")).fill();
    Caller auditor = secured.user("auditor");
    var mayRead = new Permission(READ);
    staff
        .put(0, 20, number -> Staff.person(number).setACL(auditor.name(), mayRead))
        .put(20, 30, number -> inCity3(number).setACL(auditor.name(), mayRead))
        // The index has this newer grade, and the auditor sees the one beneath it.
        .put(0, 10, number -> GRADE.addTo(new Put(key(number), future()), 2L));
    var view = new View(auditor, staff);

    view.assertBlindTo(() -> {
      staff.put(20, 30, number -> SALARY.addTo(new Put(key(number)), 1011L));
      staff.put(30, 2 * ROWS, PermissionsTest::inCity3);
      cluster.majorCompact(staff.name());
    });
    assertThat(view.query().where(CITY.eq("city 3")).count()).isEqualTo(4 + 10);
  }

  @Test
  void whereEndpointsAreCheckedAQueryNeedsExecAsWellAsRead() throws Exception {
    Staff staff =
        Staff.withoutLabels(secured, Map.of("hbase.security.exec.permission.checks", "true"))
            .fill();
    Caller reader = secured.user("reader", staff.table(), READ);
    Query query = new View(reader, staff).query();

    assertAllDenied(query);
    assertAllDenied(new View(secured.user("runner", staff.table(), EXEC), staff).query());
    secured.grant(reader, staff.table(), EXEC);
    assertThat(query.where(CITY.eq("city 3")).count()).isEqualTo(ROWS / 5);
  }

  /** Changes each salary and adds rows that have only one, some of which the index marks unsure. */
  private void changeSalaries(Staff staff) throws IOException {
    try (var table = cluster.connection().getTable(staff.name())) {
      for (int number : List.of(ROWS, ROWS + 1)) {
        table.delete(new Delete(key(number), future()));
      }
    }
    staff.put(0, 2 * ROWS, number -> SALARY.addTo(new Put(key(number)), 1100L - number));
    assertThat(cluster.sidekey().status(staff.name()))
        .allMatch(region -> region.indexes().stream().anyMatch(index -> index.unsureRows() > 0));
  }

  private static Put inCity3(int number) {
    return CITY.addTo(new Put(key(number)), "city 3");
  }

  private static long future() {
    return System.currentTimeMillis() + 3_600_000;
  }

  private static void assertAllDenied(Query all) {
    Query query = all.where(CITY.eq("city 3"));
    assertDenied(query::count);
    assertDenied(query::explain);
    assertDenied(query::analyze);
    assertDenied(() -> query.page(1));
    assertDenied(() -> query.keysOnly().page(1));
    assertDenied(() -> query.sum(SALARY));
    assertDenied(() -> query.min(NAME));
    assertDenied(() -> query.countBy(NAME));
  }

  private static void assertDenied(ThrowingCallable question) {
    assertThatThrownBy(question)
        .isInstanceOf(AccessDeniedException.class)
        .hasMessageNotContaining("by_");
  }
}
