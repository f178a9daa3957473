package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Expectation.findsNothing;
import static dev.sidekey.it.faults.Expectation.followsScan;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.BY_V;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.V;
import static dev.sidekey.it.faults.Fixtures.X;
import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.put;

import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.model.Field;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

/** Delete markers, and the versions that they hide or uncover. */
@ClusterTest
record DeletesTest(Cluster cluster) {
  private static final byte[] FAMILY = V.family();
  private static final byte[] COLUMN = V.qualifier();

  @Test
  void deleteThenRewrite() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    for (String row : List.of("r1", "r2", "r3")) {
      table.write(put(row, C, "A", 1), new Delete(bytes(row), 2), put(row, C, "A", 3));
    }
    table.write(new Delete(bytes("r2"), 4), put("r2", X, 1L, 5));
    table.write(new Delete(bytes("r3"), 9), put("r3", C, "A", 9));
    table.expectAlways(finds(C.eq("A"), "r1"));
  }

  @Test
  void aHiddenPutAppearsWhenACompactionDropsItsMarker() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    table.write(new Delete(bytes("r"), 9));
    cluster.flush(table.name());
    table.write(put("r", C, "A", 5));
    table.expectNow(findsNothing(C.eq("A")));
    table.regionOf("r").compact(true);
    table.expectAlways(finds(C.eq("A"), "r"));
  }

  @Test
  void everyKindOfDelete() throws Exception {
    Subject table = Subject.create(cluster, BY_V);
    List<Delete> removing =
        List.of(
            delete("gone 1"),
            delete("gone 2").addFamily(FAMILY),
            delete("gone 3").addColumns(FAMILY, COLUMN));
    List<Delete> harmless =
        List.of(
            delete("kept 1").addColumn(FAMILY, COLUMN, 1),
            delete("kept 2").addColumns(FAMILY, COLUMN, 1),
            delete("kept 3").addFamily(FAMILY, 1),
            delete("kept 4").addColumns(FAMILY, bytes("x")),
            delete("kept 5").addFamily(X.family()),
            delete("kept 6").addColumn(FAMILY, COLUMN, 7));
    deleteFromTwoVersions(table, V, removing);
    List<String> kept = deleteFromTwoVersions(table, V, harmless);
    table.expectAlways(findsNothing(V.eq("A")), finds(V.eq("B"), kept));
  }

  @Test
  void anOlderVersionResurfaces() throws Exception {
    Subject table = Subject.create(cluster, BY_V);
    List<String> rows = deleteFromTwoVersions(table, V, newestVersion(V));
    table.expectAlways(finds(V.eq("A"), rows), findsNothing(V.eq("B")));
  }

  @Test
  void aSurplusVersionResurfacesUntilHbaseDropsIt() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    table.write(put("r1", C, "A", 1));
    cluster.flush(table.name());
    deleteFromTwoVersions(table, C, newestVersion(C));
    table.expectAlways(followsScan(C.eq("A")), findsNothing(C.eq("B")));
  }

  private static List<Delete> newestVersion(Field<String> field) {
    return List.of(
        delete("r1").addColumn(field.family(), field.qualifier()),
        delete("r2").addColumn(field.family(), field.qualifier(), 2),
        delete("r3").addFamilyVersion(field.family(), 2));
  }

  private static List<String> deleteFromTwoVersions(
      Subject table, Field<String> field, List<Delete> deletes) throws Exception {
    List<String> rows = new ArrayList<>();
    for (Delete delete : deletes) {
      String row = Bytes.toString(delete.getRow());
      table.write(put(row, field, "A", 1), put(row, field, "B", 2), delete);
      rows.add(row);
    }
    return rows;
  }

  private static Delete delete(String row) {
    return new Delete(bytes(row));
  }
}
