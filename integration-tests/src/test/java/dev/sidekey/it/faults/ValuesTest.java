package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Expectation.findsNothing;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.BY_N;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.N;
import static dev.sidekey.it.faults.Fixtures.X;
import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.key;
import static dev.sidekey.it.faults.Fixtures.keys;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.model.Field;
import dev.sidekey.it.model.Probe;
import dev.sidekey.schema.Index;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Delete;
import org.junit.jupiter.api.Test;

/** Values at the edges of their types, and values that are not of their type at all. */
@ClusterTest
record ValuesTest(Cluster cluster) {
  @Test
  void aMalformedValueIsStoredAndMatchesNothing() throws Exception {
    Subject table = Subject.create(cluster, BY_N);
    Field<String> asText = Field.text("d:n");
    table.write(put("r2", N, 8L, 1));
    table.batch(
        List.of(
            put("r1", N, 7L), put("r2", asText, "abc"), put("r3", N, 9L), put("r4", asText, "")));
    Expectation[] answers = {
      finds(N.ge(Long.MIN_VALUE), "r1", "r3"), findsNothing(N.eq(8L)), findsNothing(N.eq(0L))
    };
    table.expectAlways(answers);
    assertThat(table.scan()).hasSize(4);
    assertThat(cluster.sidekey().verify(table.name(), BY_N.name()).examples())
        .map(Object::toString)
        .containsExactlyInAnyOrder("undecodable r2", "undecodable r4");

    cluster.sidekey().dropIndex(table.name(), BY_N.name());
    cluster.sidekey().createIndex(table.name(), BY_N);
    table.expectAlways(answers);
  }

  @Test
  void negativeNumbersOfEachWidth() throws Exception {
    integers(N, List.of(Long.MIN_VALUE, -2L, -1L, 0L, 1L, Long.MAX_VALUE));
    integers(Field.int32("d:n"), List.of(Integer.MIN_VALUE, -2, -1, 0, 1, Integer.MAX_VALUE));
    integers(
        Field.int16("d:n"),
        IntStream.of(Short.MIN_VALUE, -2, -1, 0, 1, Short.MAX_VALUE)
            .mapToObj(value -> (short) value)
            .toList());
  }

  private <T> void integers(Field<T> field, List<T> values) throws Exception {
    Subject table = indexed(field);
    List<String> rows = putDescendingKeys(table, field, values);
    table.expectAlways(
        finds(field.le(values.getLast()).ascending(field), rows),
        finds(field.between(values.get(1), values.get(4)).ascending(field), rows.subList(1, 5)),
        finds(field.lt(values.get(3)).ascending(field), rows.subList(0, 3)),
        findsNothing(field.gt(values.getLast())));
  }

  @Test
  void doubles() throws Exception {
    Field<Double> number = Field.float64("d:n");
    double infinity = Double.POSITIVE_INFINITY;
    Subject table = Subject.create(cluster, Index.named("i").on(number.column()), BY_C);
    List<String> rows =
        putDescendingKeys(
            table, number, List.of(-infinity, -2.5, -1.5, -0.0, 0.0, 1.5, infinity, Double.NaN));
    table.fill(rows, C, "A");
    List<String> zeros = List.of(rows.get(4), rows.get(3));
    List<String> sorted = new ArrayList<>(rows.subList(0, 7));
    Collections.swap(sorted, 3, 4);
    table.expectAlways(
        finds(number.ge(-infinity).ascending(number), sorted),
        finds(number.eq(0.0), zeros),
        finds(number.lt(0.0).ascending(number), rows.subList(0, 3)),
        findsNothing(number.gt(infinity)));

    for (Probe probe : List.of(number.eq(-0.0), number.lt(0.0), number.ge(-infinity))) {
      assertThat(C.eq("A").and(probe).ask(Probe.Form.KEYS, table.query().useIndex(BY_C.name())))
          .as("%s as a filter on another index", probe)
          .isEqualTo(probe.expected(Probe.Form.KEYS, table.scan()));
    }
  }

  @Test
  void emptyIsNotMissing() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    table.write(put("r1", C, ""), put("r2", X, 1L), put("r3", C, "A"));
    Expectation[] answers = {finds(C.eq(""), "r1"), finds(C.lt("B"), "r1", "r3")};
    table.expectNow(answers);
    table.write(new Delete(bytes("r2")).addColumns(C.family(), C.qualifier()));
    table.expectAlways(answers);
  }

  @Test
  void awkwardBytesAndPrefixes() throws Exception {
    Field<byte[]> raw = Field.bytes("d:c");
    Subject table = indexed(raw);
    List<String> values = List.of("a", "a\\x00", "a\\x00b", "ab", "a\\xFF", "b", "\\xFF\\xFF");
    List<Expectation> answers = new ArrayList<>();
    for (String value : values) {
      table.write(put(value, raw, bytes(value)));
      answers.add(finds(raw.eq(bytes(value)), value));
    }
    answers.add(finds(raw.startsWith(bytes("a")).ascending(raw), values.subList(0, 5)));
    answers.add(finds(raw.startsWith(bytes("\\xFF")), values.getLast()));
    table.expectAlways(answers.toArray(Expectation[]::new));
  }

  @Test
  void compositeValuesDoNotRunTogether() throws Exception {
    Field<String> second = Field.text("d:second");
    Subject table = Subject.create(cluster, Index.named("i").on(C.column(), second.column()));
    List<Expectation> answers = new ArrayList<>();
    for (List<String> pair :
        List.of(List.of("a", "bc"), List.of("ab", "c"), List.of("a\0", "b"), List.of("a", "\0b"))) {
      String row = key(answers.size());
      table.write(put(row, C, pair.getFirst()), put(row, second, pair.getLast()));
      answers.add(finds(C.eq(pair.getFirst()).and(second.eq(pair.getLast())), row));
    }
    table.expectAlways(answers.toArray(Expectation[]::new));
  }

  @Test
  void oversizedValuesAndKeys() throws Exception {
    Subject table = Subject.create(cluster, BY_C);
    String stem = "x".repeat(39_999);
    // The client appends to a row's key to look up its region, so it accepts none longer.
    String longKey = "k".repeat(32_000);
    table.write(put("r1", C, stem + "b"), put("r2", C, stem + "a"), put(longKey, C, stem + "c"));
    Expectation[] answers = {
      finds(C.eq(stem + "a").selecting(C), "r2"),
      finds(C.eq(stem + "b"), "r1"),
      findsNothing(C.eq(stem)),
      finds(C.gt(stem + "a"), longKey, "r1"),
      finds(C.startsWith("x").ascending(C), "r2", "r1", longKey)
    };
    table.expectAlways(answers);
    cluster.sidekey().dropIndex(table.name(), BY_C.name());
    cluster.sidekey().createIndex(table.name(), BY_C);
    table.expectAlways(answers);
  }

  private Subject indexed(Field<?> field) throws IOException {
    return Subject.create(cluster, Index.named("i").on(field.column()));
  }

  /** The keys fall as the values rise, so that key order cannot pass for value order. */
  private static <T> List<String> putDescendingKeys(Subject table, Field<T> field, List<T> values)
      throws Exception {
    List<String> rows = keys(0, values.size()).reversed();
    for (int i = 0; i < values.size(); i++) {
      table.write(put(rows.get(i), field, values.get(i)));
    }
    return rows;
  }
}
