package dev.sidekey.it.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.catalog.Setting;
import dev.sidekey.client.Explanation;
import dev.sidekey.client.Query;
import dev.sidekey.client.RegionStatus;
import dev.sidekey.client.Sidekey;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.schema.RefusedException;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Each limit on queries lets through what it allows, and names itself when it refuses. */
@ClusterTest
record LimitsTest(Cluster cluster) {
  private static final Column<Long> N = Column.int64("d:n");
  private static final Column<Long> M = Column.int64("d:m");
  private static final Column<Long> TAGS = Column.int64("d:tags").elements();
  private static final int ROWS = 100;

  @Test
  void aTablesOwnLimitsHold() throws IOException {
    TableName table =
        filled(
            Map.of(
                Setting.MAX_CONDITION_DEPTH, "3",
                Setting.MAX_CONDITION_PARTS, "8",
                Setting.MAX_IN_VALUES, "5",
                Setting.MAX_GROUPS, "60",
                Setting.MAX_PAGE_BYTES, "500",
                Setting.MAX_REQUEST_BYTES, "2000",
                Setting.MAX_ENTRIES_PER_ROW, "3"));
    Query all = cluster.sidekey().query(table).where(N.ge(0L));

    Condition either = N.eq(1L).or(M.eq(2L));
    assertThat(all.where(either).count()).isEqualTo(2);
    assertRefused(
        Setting.MAX_CONDITION_DEPTH, () -> all.where(either.and(M.ge(0L)).or(N.eq(5L))).count());

    assertThat(all.where(Condition.all(Collections.nCopies(6, M.ge(1L)))).count())
        .isEqualTo(ROWS - 1);
    assertRefused(
        Setting.MAX_CONDITION_PARTS,
        () -> all.where(Condition.all(Collections.nCopies(7, M.ge(1L)))).count());

    assertThat(all.where(M.in(numbers(5))).count()).isEqualTo(5);
    assertRefused(Setting.MAX_IN_VALUES, () -> all.where(M.in(numbers(6))).count());

    assertThat(all.where(N.lt(60L)).countBy(M)).hasSize(60);
    assertRefused(Setting.MAX_GROUPS, () -> all.where(N.lt(61L)).countBy(M));

    assertRefused(
        Setting.MAX_REQUEST_BYTES,
        () -> all.where(Column.text("d:t").eq("x".repeat(1000))).count());

    Explanation.Cost paged = all.analyze().cost();
    assertThat(paged.rowsReturned()).isEqualTo(ROWS);
    assertThat(paged.calls()).isGreaterThan(8);

    // A write is never refused: the row with too many elements is read directly instead.
    assertThat(cluster.sidekey().query(table).where(TAGS.eq(4L)).count()).isEqualTo(1);
    assertThat(
            cluster.sidekey().status(table).stream()
                .flatMap(region -> region.indexes().stream())
                .mapToLong(RegionStatus.IndexState::unsureRows)
                .sum())
        .isEqualTo(1);
  }

  @Test
  void theDefaultsAdmitALongListAndABadValueLeavesThemInForce() throws IOException {
    Query all = cluster.sidekey().query(filled(Map.of(Setting.MAX_IN_VALUES, "lots")));

    assertThat(all.where(N.in(numbers(100_000))).count()).isEqualTo(ROWS);
    assertRefused(Setting.MAX_IN_VALUES, () -> all.where(N.in(numbers(100_001))).count());
  }

  private static void assertRefused(Setting setting, ThrowingCallable query) {
    assertThatThrownBy(query)
        .hasMessageContaining(setting.key())
        .isInstanceOfSatisfying(
            RefusedException.class,
            refusal -> assertThat(refusal.reason()).isEqualTo(RefusedException.Reason.LIMIT));
  }

  private static List<Long> numbers(int count) {
    return LongStream.range(0, count).boxed().toList();
  }

  private TableName filled(Map<Setting, String> settings) throws IOException {
    TableName name = cluster.uniqueName("limits");
    var table = TableDescriptorBuilder.newBuilder(name).setColumnFamily(Sidekey.dataFamily("d"));
    settings.forEach((setting, value) -> table.setValue(setting.key(), value));
    cluster
        .sidekey()
        .createTable(
            table.build(),
            KeyLayout.hash().regions(2),
            List.of(),
            List.of(Index.named("by_n").on(N), Index.named("by_tag").on(TAGS)));
    try (var writer = cluster.sidekey().bufferedMutator(name)) {
      for (long row = 0; row < ROWS; row++) {
        writer.mutate(
            Column.text("d:tags")
                .addTo(
                    M.addTo(N.addTo(new Put(Bytes.toBytes(row)), row), row),
                    row == 0 ? "[1,2,3,4]" : "[1,2,3]"));
      }
    }
    return name;
  }
}
