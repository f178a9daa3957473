package dev.sidekey.it.security;

import static dev.sidekey.it.security.Staff.CITY;
import static dev.sidekey.it.security.Staff.GRADE;
import static dev.sidekey.it.security.Staff.ROWS;
import static dev.sidekey.it.security.Staff.SALARY;
import static dev.sidekey.it.security.Staff.key;
import static org.apache.hadoop.hbase.security.access.Permission.Action.READ;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.security.visibility.CellVisibility;
import org.apache.hadoop.hbase.security.visibility.VisibilityClient;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Under VisibilityController, a caller learns nothing of the cells that their labels hide. */
@SecurityTest
class LabelsTest {
  private static final String SECRET = "secret";
  private static final String TOP = "top";

  private final SecuredCluster secured;
  private final Cluster cluster;
  private final Staff staff;

  LabelsTest(SecuredCluster secured) throws Exception {
    this.secured = secured;
    this.cluster = secured.cluster();
    this.staff = Staff.withLabels(secured).fill();
    staff
        .put(ROWS, ROWS + 20, number -> labelled(Staff.person(number), SECRET))
        .put(0, 20, number -> labelled(SALARY.addTo(new Put(key(number)), 1095L), SECRET))
        // The index has this newer grade, and the uncleared see the one beneath it.
        .put(0, 20, number -> labelled(GRADE.addTo(new Put(key(number)), 2L), SECRET));
  }

  @BeforeAll
  static void defineLabels(SecuredCluster secured) throws Throwable {
    VisibilityClient.addLabels(secured.cluster().connection(), new String[] {SECRET, TOP});
  }

  @Test
  void eachCallerIsBlindToWhatTheirLabelsHideEvenIfTheyAskForMore() throws Throwable {
    Caller uncleared = secured.user("uncleared", staff.table(), READ);
    Caller cleared = cleared(SECRET);
    var greedy = new View(cleared, staff, SECRET, TOP);

    new View(uncleared, staff, SECRET)
        .assertBlindTo(() -> {
          staff.put(0, 20, number -> labelled(SALARY.addTo(new Put(key(number)), 1011L), SECRET));
          greedy.assertBlindTo(() -> {
            staff.put(100, 200, number -> labelled(Staff.person(number), SECRET + "&" + TOP));
            cluster.majorCompact(staff.name());
          });
        });
    assertThat(inCity3(new View(uncleared, staff))).isEqualTo(ROWS / 5);
    assertThat(inCity3(greedy)).isEqualTo(ROWS / 5 + 4);
    assertThat(inCity3(new View(cleared, staff))).isEqualTo(ROWS / 5 + 4);
    assertThat(inCity3(new View(cleared, staff, TOP))).isEqualTo(ROWS / 5);
  }

  @Test
  void aDeleteRemovesOnlyTheCellsWithItsOwnLabels() throws Throwable {
    var cleared = new View(cleared(SECRET), staff, SECRET);
    try (var table = cluster.connection().getTable(staff.name())) {
      for (int number : new int[] {3, 33, ROWS + 3}) {
        table.delete(new Delete(key(number)));
      }
      for (int number : new int[] {8, 38, ROWS + 8}) {
        table.delete(new Delete(key(number)).setCellVisibility(new CellVisibility(SECRET)));
      }
    }

    assertThat(inCity3(cleared)).isEqualTo(ROWS / 5 + 4 - 3);
    cleared.assertSameAsScan();
    cluster.majorCompact(staff.name());
    cleared.assertSameAsScan();
    for (var index : cluster.sidekey().indexes(staff.name())) {
      assertThat(cluster.sidekey().verify(staff.name(), index.name()).counts()).isEmpty();
    }
  }

  private Caller cleared(String label) throws Throwable {
    Caller caller = secured.user("cleared", staff.table(), READ);
    VisibilityClient.setAuths(cluster.connection(), new String[] {label}, caller.name());
    Await.until(
        "the servers know of the clearance",
        () -> new View(caller, staff).scan(new Scan()).size() == ROWS + 20);
    return caller;
  }

  private static long inCity3(View view) throws Exception {
    return view.query().where(CITY.eq("city 3")).count();
  }

  private static Put labelled(Put put, String expression) {
    return put.setCellVisibility(new CellVisibility(expression));
  }
}
