package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.BY_N;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.N;
import static dev.sidekey.it.faults.Fixtures.V;
import static dev.sidekey.it.faults.Fixtures.X;
import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.key;
import static dev.sidekey.it.faults.Fixtures.keys;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.Query;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.model.Row;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.junit.jupiter.api.Test;

/** A returned row has the cells that a scan shows, whatever lies in its unindexed columns. */
@ClusterTest
record FetchedRowsTest(Cluster cluster) {
  private static final byte[] NO_QUALIFIER = {};

  @Test
  void versionsMarkersAndExpiredCellsStayHidden() throws Exception {
    Subject table =
        Subject.create(
            cluster,
            settings -> settings.setColumnFamily(Subject.family("t").setTimeToLive(3600).build()),
            BY_C);
    List<String> rows = List.of("a", "b", "c", "d", "e", "f", "g", "h");
    table.fill(rows, C, "A");
    table.batch(rows.stream().map(row -> put(row, V, "old", 10)).toList());
    cluster.flush(table.name());

    for (int version = 11; version < 20; version++) {
      table.write(put("a", V, "v" + version, version));
    }
    table.write(
        put("b", V, "same time, written later", 10),
        put("c", V, "older", 5),
        new Delete(bytes("d")).addColumn(V.family(), V.qualifier(), 10),
        new Put(bytes("e")).addColumn(V.family(), NO_QUALIFIER, 30, bytes("above the marker")),
        new Delete(bytes("e")).addFamily(V.family(), 20),
        put("f", X, 1L, 10).setTTL(1),
        new Put(bytes("g")).addColumn(bytes("t"), bytes("expired"), 10, bytes("x")),
        new Put(bytes("h")).addColumn(bytes("t"), bytes("live"), bytes("x")));

    table.expectAlways(finds(C.eq("A"), rows.toArray(String[]::new)));
  }

  @Test
  void rowsAreFoundAgainstKeyOrderInTheHalfFilesOfASplit() throws Exception {
    Subject table = Subject.create(cluster, settings -> settings.setCompactionEnabled(false), BY_N);
    table.batch(IntStream.range(0, 400).mapToObj(row -> put(key(row), N, (long) row)).toList());
    cluster.flush(table.name());
    table.split(key(390));

    Query descending = table.query().where(N.column().ge(0L)).orderBy(N.column().desc());
    assertThat(Row.drain(descending.scan()).stream().map(row -> Row.of(row).key()))
        .containsExactlyElementsOf(keys(0, 400).reversed());
  }

  @Test
  void aVeryWideRowComesWhole() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    Put wide = put("b", C, "A");
    for (int column = 0; column < 12_000; column++) {
      wide.addColumn(C.family(), bytes("w" + column), bytes("x"));
    }
    table.write(put("a", C, "A"), wide, put("c", C, "A"));

    table.expectNow(finds(C.eq("A"), "a", "b", "c"));
  }
}
