package dev.sidekey.it.queries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.Explanation;
import dev.sidekey.client.Page;
import dev.sidekey.client.Query;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.sql.WhereClause;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Conditions on the row key, under every layout. */
@ClusterTest
record KeyConditionsTest(Cluster cluster) {
  private static final Column<String> KEY = Column.key();
  private static final Column<Long> N = Column.int64("d:n");
  private static final Column<String> OTHER = Column.text("e:other");
  private static final int ROWS = 300;

  /** A condition, and the same test on a row's number. */
  private record Check(Condition condition, IntPredicate holds) {
    Check and(Check other) {
      return new Check(condition.and(other.condition), holds.and(other.holds));
    }

    Check or(Check other) {
      return new Check(condition.or(other.condition), holds.or(other.holds));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "hash", "hash-prefix:3", "reverse", "random-salt"})
  void theyJoinAnyQuery(String layout) throws IOException {
    Query all = cluster.sidekey().query(filled(KeyLayout.parse(layout).regions(3)));
    Random random = new Random(layout.hashCode());
    for (int round = 0; round < 40; round++) {
      long n = random.nextInt(7);
      Check byIndex =
          round % 2 == 0
              ? new Check(N.eq(n), row -> hasN(row) && row % 7 == n)
              : new Check(N.ge(n), row -> hasN(row) && row % 7 >= n);
      Check byKey = onKey(random);
      check(all, byKey.and(byIndex));
      check(all.allowScan(), byKey);
      check(all.allowScan(), byKey.or(byIndex));
      check(all, byKey.or(onKey(random)).and(byIndex));
    }
  }

  @Test
  void aPrefixAsksOnlyItsRegionAndNeedsNoIndex() throws IOException {
    TableName table = filled(KeyLayout.hashPrefix(3).regions(8));
    Query customer = cluster.sidekey().query(table).where(KEY.startsWith("c07"));
    assertThat(customer.count()).isEqualTo(10);

    for (Query query :
        List.of(customer, customer.where(N.ge(0L)), customer.where(N.ge(0L)).orderBy(N.desc()))) {
      CallWatcher.takeCalls();
      Explanation.Cost cost = query.analyze().cost();
      assertThat(CallWatcher.takeCalls()).hasSize(1);
      assertThat(cost.rowsScanned() + cost.rowsFetched()).isBetween(9L, 10L);
    }
    assertThat(customer.explain().plans()).containsExactly("read rows by key");
  }

  @Test
  void aLayoutRememberedFromADroppedTableLosesNoRow() throws Exception {
    TableName table = filled(KeyLayout.hashPrefix(3).regions(8));
    Query query = cluster.sidekey().query(table).where(KEY.startsWith("c07"));
    for (KeyLayout layout : List.of(KeyLayout.hash(), KeyLayout.hashPrefix(3), KeyLayout.plain())) {
      assertThat(query.count()).isEqualTo(10);
      cluster.admin().disableTable(table);
      cluster.admin().deleteTable(table);
      cluster.sidekey().createTable(table, layout.regions(4), "d", "e");
      fill(table);

      assertThat(Tables.keys(query.orderBy(KEY).page(20).rows()))
          .isEqualTo(keysOf(row -> row / 10 == 7));
    }
  }

  @Test
  void theKeyHasANameInConditionsAndCannotBeIndexed() {
    WhereClause parser = new WhereClause(List.of(N)).withKeyNamed("id");

    assertThat(parser.parse("_key like 'c%' and ID < 'd'"))
        .isEqualTo(KEY.startsWith("c").and(KEY.lt("d")));
    assertThatThrownBy(() -> Index.named("i").on(N, KEY)).hasMessageContaining("row key");
  }

  private static Check onKey(Random random) {
    int a = random.nextInt(ROWS);
    int b = a + random.nextInt(40);
    return switch (random.nextInt(6)) {
      case 0 -> new Check(KEY.eq(key(a)), row -> row == a);
      case 1 -> new Check(KEY.in(List.of(key(a), key(b), "none")), row -> row == a || row == b);
      case 2 -> new Check(KEY.startsWith(key(a).substring(0, 3)), row -> row / 10 == a / 10);
      case 3 -> new Check(KEY.between(key(a), key(b)), row -> a <= row && row <= b);
      case 4 -> new Check(KEY.gt(key(a)).and(KEY.lt(key(a))), _ -> false);
      default -> new Check(KEY.lt(key(a)).not(), row -> row >= a);
    };
  }

  private static void check(Query all, Check check) throws IOException {
    Query query = all.where(check.condition);
    List<String> wanted = keysOf(check.holds);
    assertThat(query.count()).as("%s", check.condition).isEqualTo(wanted.size());
    assertThat(paged(query.keysOnly()))
        .as("%s", check.condition)
        .containsExactlyInAnyOrderElementsOf(wanted);
    assertThat(paged(query.select(N).orderBy(KEY.desc())))
        .as("%s", check.condition)
        .isEqualTo(wanted.reversed());
  }

  private static List<String> paged(Query query) throws IOException {
    Page page = query.page(25);
    List<String> keys = Tables.keys(page.rows());
    while (page.hasMore()) {
      page = query.after(page.token()).page(150);
      keys.addAll(Tables.keys(page.rows()));
    }
    return keys;
  }

  private TableName filled(KeyLayout layout) throws IOException {
    TableName table = Tables.create(cluster, layout, List.of(Index.named("by_n").on(N)));
    fill(table);
    return table;
  }

  private void fill(TableName table) throws IOException {
    Tables.fill(
        cluster,
        table,
        ROWS,
        row -> {
          Put put = new Put(Bytes.toBytes(key(row)));
          return hasN(row) ? N.addTo(put, row % 7L) : OTHER.addTo(put, "x");
        });
  }

  private static boolean hasN(int row) {
    return row % 10 != 3;
  }

  private static String key(int row) {
    return "c%02d-%d".formatted(row / 10, row % 10);
  }

  private static List<String> keysOf(IntPredicate holds) {
    return IntStream.range(0, ROWS).filter(holds).mapToObj(KeyConditionsTest::key).toList();
  }
}
