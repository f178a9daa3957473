package dev.sidekey.it.queries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.Page;
import dev.sidekey.client.Query;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.schema.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ClusterTest
class PagingTest {
  private static final Column<Long> C = Column.int64("d:c");
  private static final Column<String> X = Column.text("d:x");

  private final Cluster cluster;
  private final TableName table;

  PagingTest(Cluster cluster) throws IOException {
    this.cluster = cluster;
    this.table =
        Tables.create(cluster, KeyLayout.hash().regions(4), List.of(Index.named("c").on(C)));
  }

  @Test
  void theLimitCountsRowsThatPassedTheWholeCondition() throws Exception {
    Tables.fill(cluster, table, 100, i -> X.addTo(row(i + 1, i + 1), i + 1 >= 98 ? "yes" : "no"));
    Query query = cluster.sidekey().query(table).where(C.gt(0L).and(X.eq("yes"))).limit(2);

    assertFirstAndLastTwo(query);
    cluster.flush(table);
    assertFirstAndLastTwo(query);
    cluster.majorCompact(table);
    assertFirstAndLastTwo(query);
  }

  private static void assertFirstAndLastTwo(Query query) throws IOException {
    assertThat(Tables.keys(query.orderBy(C).scan())).containsExactly("r98", "r99");
    assertThat(Tables.keys(query.orderBy(C.desc()).scan())).containsExactly("r100", "r99");
    assertThat(query.count()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void pagesSurviveAMoveASplitAndTheLossOfTheirLastRow(boolean ordered) throws Exception {
    Tables.fill(cluster, table, 60, i -> row(i, i < 25 ? 7 : i));
    List<String> expected =
        Tables.scan(cluster.connection().getTable(table), new Scan()).stream()
            .filter(row -> C.valueIn(row) == 7)
            .map(row -> Bytes.toStringBinary(row.getRow(), 1, row.getRow().length - 1))
            .toList();
    Query sevens = cluster.sidekey().query(table).where(C.eq(7L));
    Query query = ordered ? sevens.orderBy(C.desc()) : sevens;

    Page first = query.page(10);
    cluster.move(cluster.regions(table).getLast().getRegionInfo());
    cluster.split(table, new byte[] {(byte) 0xA0});
    try (var rows = cluster.sidekey().table(table)) {
      rows.delete(new Delete(first.rows().getLast().getRow()));
    }
    Page second = query.after(first.token()).page(10);
    Page third = query.after(second.token()).page(10);

    assertThat(Tables.keys(first.rows())).isEqualTo(expected.subList(0, 10));
    assertThat(Tables.keys(second.rows())).isEqualTo(expected.subList(10, 20));
    assertThat(Tables.keys(third.rows())).isEqualTo(expected.subList(20, 25));
    assertThat(List.of(first, second, third)).map(Page::hasMore).containsExactly(true, true, false);
    assertThat(query.after(third.token()).page(10).rows()).isEmpty();
  }

  @Test
  void aTokenServesOnlyItsOwnQueryAndOnlyIntact() throws Exception {
    Tables.fill(cluster, table, 10, i -> row(i, i));
    Query query = cluster.sidekey().query(table).where(C.ge(0L)).orderBy(C);
    String token = query.page(3).token();

    assertThat(token).matches("[A-Za-z0-9_-]+");
    assertThat(Tables.keys(query.after(token).page(2).rows())).containsExactly("r3", "r4");
    String altered = (token.charAt(0) == 'A' ? "B" : "A") + token.substring(1);
    for (String damaged :
        List.of("", "not a token", altered, token.substring(0, 32), token + "AAAA")) {
      assertThatThrownBy(() -> query.after(damaged).page(2))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("damaged");
    }
    Query elsewhere =
        cluster.sidekey().query(TableName.valueOf("other")).where(C.ge(0L)).orderBy(C);
    for (Query other : List.of(query.where(C.lt(9L)), query.orderBy(C.desc()), elsewhere)) {
      assertThatThrownBy(() -> other.after(token).page(2))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("another query");
    }
  }

  @Test
  void aLargeResultStreamsInManyCallsThatEndWhenItIsClosed() throws Exception {
    int rows = 600;
    String filling = "x".repeat(40_000);
    Tables.fill(cluster, table, rows, i -> X.addTo(row(i, i), filling));
    Query unordered = cluster.sidekey().query(table).where(C.ge(0L));
    List<Long> all = IntStream.range(0, rows).mapToObj(Long::valueOf).toList();

    for (Query query : List.of(unordered, unordered.orderBy(C), unordered.orderBy(X, C))) {
      CallWatcher.takeCalls();
      var values = new ArrayList<Long>();
      for (Result row : query.scan()) {
        values.add(C.valueIn(row));
      }
      assertThat(query.equals(unordered) ? values.stream().sorted().toList() : values)
          .isEqualTo(all);
      assertThat(CallWatcher.takeCalls()).as("24 MB in pages of 2").hasSizeBetween(10, 30);

      ResultScanner scanner = query.scan();
      assertThat(scanner.next()).isNotNull();
      scanner.close();
      assertThat(scanner.next()).isNull();
      assertThat(CallWatcher.takeCalls()).hasSize(2);
    }
  }

  private static Put row(int number, long c) {
    return C.addTo(new Put(Bytes.toBytes("r" + number)), c);
  }
}
