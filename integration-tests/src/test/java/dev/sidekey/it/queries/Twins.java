package dev.sidekey.it.queries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.it.Cluster;
import dev.sidekey.it.Dice;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;

/** A table in some key layout, and HBase's own Table on a plain one as the truth. */
record Twins(Table keyed, Table plain) implements AutoCloseable {
  interface Operation {
    Object applyTo(Table table) throws Exception;
  }

  static Twins create(Cluster cluster, KeyLayout layout, Index... indexes) throws IOException {
    return new Twins(
        cluster.sidekey().table(Tables.create(cluster, layout, List.of(indexes))),
        cluster.connection().getTable(Tables.create(cluster, KeyLayout.plain(), List.of())));
  }

  /** Returns the outcome, in a form to compare. */
  Object assertSame(String what, Operation operation) throws Exception {
    Object expected = comparable(operation.applyTo(plain));
    assertThat(comparable(operation.applyTo(keyed)))
        .as("%s with -Dseed=%d", what, Dice.SEED)
        .isEqualTo(expected);
    return expected;
  }

  Object assertSame(Scan scan) throws Exception {
    return assertSame(
        scan.toString(),
        table -> {
          try (var scanner = table.getScanner(new Scan(scan))) {
            return scanner.next(100_000);
          }
        });
  }

  /** Timestamps that a server chose differ between the tables. */
  private static Object comparable(Object outcome) {
    return switch (outcome) {
      case null -> "null";
      case Result row when row.isEmpty() -> "no row, exists: " + row.getExists();
      case Result row -> Mismatches.text(row).replaceAll("@\\d{13}", "@now");
      case CheckAndMutateResult result ->
          List.of(result.isSuccess(), comparable(result.getResult()));
      case Object[] several -> comparable(Arrays.asList(several));
      case List<?> several -> several.stream().map(Twins::comparable).toList();
      default -> outcome;
    };
  }

  @Override
  public void close() throws IOException {
    keyed.close();
    plain.close();
  }
}
