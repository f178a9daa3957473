package dev.sidekey.server.entry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class IndexFormatTest {
  private static final byte[] ROW = Bytes.toBytes("row");
  private static final Column<String> A = Column.text("d:a");
  private static final Column<Long> B = Column.int64("d:b");
  private static final IndexFormat COMPOSITE = new IndexFormat(Index.named("i").on(A, B), 1000);

  @Test
  void storesValuesAsDocumented() {
    assertThat(entries(COMPOSITE, cell(A, "x", Long.MAX_VALUE), cell(B, 300L, Long.MAX_VALUE)))
        .containsExactly("017800018282ac00");
  }

  @Test
  void needsTheFirstColumnOnly() {
    assertThat(entries(COMPOSITE, cell(A, "x", Long.MAX_VALUE))).containsExactly("01780002");
    assertThat(entries(COMPOSITE, cell(B, 1L, Long.MAX_VALUE))).isEmpty();
  }

  @Test
  void columnsThatExpireApartGetAnEntryForEachStage() {
    List<Entry> entries = COMPOSITE.entries(ROW, List.of(cell(A, "x", 900), cell(B, 0L, 500)));

    assertThat(
            LongStream.of(500, 501, 900, 901)
                .mapToObj(time -> hex(entries.stream().filter(entry -> entry.holdsAt(time)))))
        .containsExactly(
            List.of("017800018000"), List.of("01780002"), List.of("01780002"), List.of());
  }

  @Test
  void aLongValueIsCutAndInexact() {
    List<Entry> entries =
        COMPOSITE.entries(ROW, List.of(cell(A, "x".repeat(40_000), Long.MAX_VALUE)));

    assertThat(entries)
        .singleElement()
        .matches(entry -> !entry.isExact() && entry.values().length < 300);
  }

  @Test
  void anArrayGivesAnEntryPerDifferentElementOrAMarkIfTooMany() {
    IndexFormat tags = new IndexFormat(Index.named("i").on(A.elements()), 1000);
    String huge = IntStream.range(0, 2000).boxed().toList().toString();

    assertThat(entries(tags, cell(A, "[\"y\",\"x\",\"y\"]", Long.MAX_VALUE)))
        .containsExactly("017800", "017900");
    assertThat(tags.entries(ROW, List.of(cell(A, huge, Long.MAX_VALUE))))
        .singleElement()
        .matches(Entry::isMark);
  }

  @Test
  void anArrayDoesNotMultiplyLongKeysOrCoveredCells() {
    Visible hundred = cell(A, IntStream.range(0, 100).boxed().toList().toString(), Long.MAX_VALUE);
    Index index = Index.named("i").on(A.elements());

    assertThat(new IndexFormat(index, 1000).entries(new byte[30_000], List.of(hundred)))
        .singleElement()
        .matches(Entry::isMark);
    assertThat(new IndexFormat(index.include(B), 1000).entries(ROW, List.of(hundred)))
        .hasSize(100)
        .allMatch(entry -> !entry.isExact() && entry.payload().length == 1);
  }

  private static List<String> entries(IndexFormat format, Visible... columns) {
    return hex(format.entries(ROW, List.of(columns)).stream());
  }

  private static List<String> hex(Stream<Entry> entries) {
    return entries.map(entry -> HexFormat.of().formatHex(entry.values())).toList();
  }

  private static <T> Visible cell(Column<T> column, T value, long until) {
    return new Visible(
        new KeyValue(
            ROW, column.familyBytes(), column.qualifierBytes(), 1L, column.type().toBytes(value)),
        until,
        true,
        List.of());
  }
}
