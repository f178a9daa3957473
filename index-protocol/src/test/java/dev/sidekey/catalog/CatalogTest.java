package dev.sidekey.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CatalogTest {
  private static final Column<String> CITY = Column.text("d:city");
  private static final Column<Long> AMOUNT = Column.int64("d:amount");
  private static final Index PLAIN = Index.named("i").on(CITY, AMOUNT.desc());
  private static final String KEY = "sidekey.index.i";

  @Test
  void aDefinitionIsStoredAsAnOperatorWouldTypeIt() throws IOException {
    Index index = PLAIN.include(Column.text("d:note")).where(Column.text("d:status").eq("open"));
    assertThat(holding(index).getValue(KEY))
        .isEqualTo(
            "d:city:text, d:amount:int64:desc include d:note:text with d:status:text where d:status = 'open'");
  }

  static Stream<Index> awkward() {
    return Stream.of(
        Index.named("i").on(Column.text("d:first name"), Column.text("d:a,b")),
        Index.named("i").on(Column.text("d:a->b"), Column.text("d:x[]"), Column.text("d:y:desc")),
        Index.named("i").on(Column.text("d:doc").field("a.b", "c").elements().ignoringCase()),
        PLAIN.where(CITY.eq("it's where it is, with more")),
        PLAIN.where(CITY.startsWith("50%_").not()),
        PLAIN.where(CITY.in(List.of())),
        PLAIN.where(CITY.eq("\0").or(AMOUNT.between(Long.MIN_VALUE, 0L))),
        PLAIN.where(Column.bytes("d:raw").gt(new byte[] {(byte) 0xFF, 0})),
        PLAIN.where(Column.isoDate("d:city").ge(LocalDate.EPOCH).and(CITY.isNotNull())),
        PLAIN.where(
            Column.float64("d:f").ne(0.1).and(Column.text("d:t").elements().eq("x").not())));
  }

  @ParameterizedTest
  @MethodSource("awkward")
  void everyDefinitionReadsBackTheSame(Index index) throws IOException {
    assertThat(Catalog.definition(holding(index), "i").index()).isEqualTo(index);
  }

  @Test
  void theIdFollowsTheNameAndTheMeaningButNotTheSpelling() throws IOException {
    TableDescriptor table =
        attached()
            .setValue(KEY, " d:city:text\nd:amount:int64:desc ")
            .setValue("sidekey.index.j", "d:city:text, d:amount:int64:desc")
            .build();
    long id = Catalog.definition(table, "i").id();
    assertThat(Catalog.definition(holding(PLAIN), "i").id()).isEqualTo(id);
    assertThat(Catalog.definition(table, "j").id()).isNotEqualTo(id);
    assertThat(Catalog.definition(holding(PLAIN.include(CITY)), "i").id()).isNotEqualTo(id);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sidekey.index.i      | d:city                             | family:qualifier:type
          sidekey.index.i      | d:city:txt                         | Unknown type 'txt'
          sidekey.index.i      | d:city:text where                  | not 'where'
          sidekey.index.i      | d:city:text where status = 1       | no column 'status'
          sidekey.index.i      | d:city:text where city =           | ends too early
          sidekey.index.i      | d:city:text d:city:text            | names a column twice
          sidekey.index.i      | base64=AAAA                        | not an index definition
          sidekey.index.i      | x:city:text                        | no data family 'x'
          sidekey.index.i      | _i:city:text                       | no data family '_i'
          sidekey.index.i      | d:tags[]:text                      | minibatch.size
          sidekey.index.a b    | d:city:text                        | An index's name
          sidekey.indx.i       | d:city:text                        | none that Sidekey knows
          sidekey.columns      | d:city:text                        | cannot be read
          sidekey.layout       | hsah                               | Unknown key layout
          sidekey.build.paused | yes                                | true or false
          """)
  void aMistakeIsNamed(String key, String value, String problem) throws IOException {
    assertThat(Problems.of(attached().build())).isEmpty();
    assertThat(Problems.of(attached().setValue(key, value).build()))
        .singleElement()
        .asString()
        .contains(problem);
  }

  /** A region reads its definitions while it opens, so nothing else may be thrown. */
  @Test
  void anyTextIsADefinitionOrAProblem() throws IOException {
    List<String> pieces =
        List.of(
            "d:city:text",
            "d:n:int64",
            "d:t[]:text",
            "lower(",
            ")",
            "(",
            ":desc",
            ":",
            ",",
            " ",
            " where ",
            " with ",
            " include ",
            "city",
            "n",
            "_key",
            " = ",
            " > ",
            "'",
            "'a'",
            "1e9999",
            "5",
            " and ",
            " not ",
            "->",
            "base64=",
            " like ",
            " is null");
    Random random = new Random(6);
    int valid = 0;
    for (int round = 0; round < 5000; round++) {
      StringBuilder text = new StringBuilder(round % 2 == 0 ? "d:city:text d:n:int64 where " : "");
      random.ints(1 + round % 5, 0, pieces.size()).forEach(at -> text.append(pieces.get(at)));
      TableDescriptor table = attached().setValue(KEY, text.toString()).build();
      int read = Catalog.indexes(table, unreadable -> {}).size();
      assertThat(read + Problems.of(table).size()).as("%s", text).isPositive();
      valid += read;
    }
    assertThat(valid).isBetween(1, 4999);
  }

  private static TableDescriptor holding(Index index) throws IOException {
    TableDescriptorBuilder table = attached();
    Catalog.addIndex(table, index);
    return table.build();
  }

  private static TableDescriptorBuilder attached() throws IOException {
    return TableDescriptorBuilder.newBuilder(TableName.valueOf("orders"))
        .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"))
        .setColumnFamily(
            ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(Catalog.INDEX_FAMILY))
                .setConfiguration(Catalog.FAMILY_MARK, "true")
                .build())
        .setCoprocessor(
            CoprocessorDescriptorBuilder.newBuilder(Catalog.GUARD)
                .setPriority(Catalog.GUARD_PRIORITY)
                .build())
        .setCoprocessor(
            CoprocessorDescriptorBuilder.newBuilder(Catalog.COPROCESSOR)
                .setPriority(Catalog.WRITER_PRIORITY)
                .build());
  }
}
