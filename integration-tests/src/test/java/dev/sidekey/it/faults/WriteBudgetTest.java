package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Expectation.findsNothing;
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
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.catalog.Setting;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.junit.jupiter.api.Test;

/** Batches whose index entries are far larger than their data. */
@ClusterTest
record WriteBudgetTest(Cluster cluster) {
  private static final int ROW_COUNT = 400;

  /** Each row's entry holds a copy of it, so all together are five times the budget. */
  private static final String LARGE_VALUE = "x".repeat(13_000);

  @Test
  void anOversizedBatchIsWrittenInSmallerMiniBatches() throws Exception {
    Subject table = createTable();

    table.batch(createPuts());

    table.expectAlways(finds(N.eq(1L), keys(0, ROW_COUNT)));
  }

  @Test
  void theRefusalIsRetriableAndTheRetryFits() throws Exception {
    Subject table = createTable();
    HRegion region = table.regionOf("r");
    // Mini-batches grow while their entries are small.
    table.fill(keys(0, 10 * ROW_COUNT), X, 1L);

    assertThatThrownBy(() -> region.batchMutate(createPuts().toArray(Mutation[]::new)))
        .isInstanceOf(RegionTooBusyException.class)
        .hasMessageContaining(Setting.MAX_WRITE_BYTES.key());
    table.expectNow(findsNothing(N.eq(1L)));
    region.batchMutate(createPuts().toArray(Mutation[]::new));

    table.expectAlways(finds(N.eq(1L), keys(0, ROW_COUNT)));
  }

  @Test
  void anOversizedAtomicBatchIsRefusedAtOnce() throws Exception {
    Subject table = createTable();
    List<byte[]> rows = keys(0, ROW_COUNT).stream().map(Fixtures::bytes).toList();

    assertThatThrownBy(() ->
            table
                .regionOf("r")
                .mutateRowsWithLocks(createPuts(), rows, HConstants.NO_NONCE, HConstants.NO_NONCE))
        .isInstanceOf(DoNotRetryIOException.class)
        .hasMessageContaining(Setting.MAX_WRITE_BYTES.key());

    assertThat(table.scan()).isEmpty();
    table.write(put(key(0), N, 2L));
    table.expectAlways(finds(N.ge(1L), key(0)));
  }

  @Test
  void aBatchLargerThanTheRegionsBlockingSizeIsWrittenInOneCall() throws Exception {
    Subject table = createTable();
    table.alter(settings -> settings.setMemStoreFlushSize(1 << 20).setSplitEnabled(false));

    table
        .regionOf("r")
        .batchMutate(createPuts(keys(0, 2000), "x".repeat(4000)).toArray(Mutation[]::new));

    assertThat(N.eq(1L).count(table.query())).isEqualTo(2000);
  }

  @Test
  void aBatchThatIsRefusedHalfwayRepeatsNoOperation() throws Exception {
    Subject table = createTable();
    table.write(put("a", V, "older", 1), put("a", V, "newer", 2));
    List<Mutation> batch = new ArrayList<>();
    batch.add(new Delete(bytes("a")).addColumn(V.family(), V.qualifier()));
    // Mini-batches grow over these, so that the large entries after them are refused.
    keys(ROW_COUNT, 3000).forEach(row -> batch.add(put(row, X, 1L)));
    batch.addAll(createPuts());

    table.batch(batch);

    assertThat(V.column().valueIn(table.scan().getFirst())).isEqualTo("older");
    table.expectAlways(finds(N.eq(1L), keys(0, ROW_COUNT)));
  }

  private Subject createTable() throws IOException {
    return Subject.create(
        cluster,
        settings -> settings.setValue(Setting.MAX_WRITE_BYTES.key(), "" + (1 << 20)),
        BY_N.include(C.column()));
  }

  private static List<Mutation> createPuts() {
    return createPuts(keys(0, ROW_COUNT), LARGE_VALUE);
  }

  private static List<Mutation> createPuts(List<String> rows, String coveredValue) {
    return rows.stream()
        .<Mutation>map(row -> C.column().addTo(put(row, N, 1L), coveredValue))
        .toList();
  }
}
