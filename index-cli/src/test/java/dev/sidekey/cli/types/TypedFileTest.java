package dev.sidekey.cli.types;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sidekey.cli.input.BadFileException;
import dev.sidekey.cli.input.Dialect;
import dev.sidekey.cli.input.RowFile;
import dev.sidekey.cli.input.Source;
import dev.sidekey.cli.output.Value;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypedFileTest {
  @TempDir Path directory;

  private Dialect dialect = Dialect.USUAL;
  private Notation notation = Notation.USUAL;
  private List<Column<?>> recorded = List.of();
  private Map<String, ColumnType<?>> chosen = Map.of();
  private String key;
  private Charset encoding = UTF_8;
  private Source source;

  @AfterEach
  void closeSource() throws IOException {
    IOUtils.close(source);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name,day\n1,\"Lee, Ann\",2024-01-31\n2,,2024-02-01\n",
        "\uFEFFid,name,day\r\n1,\"Lee, Ann\",2024-01-31\r\n2,,2024-02-01",
        "id;name;day\r1;Lee, Ann;31.01.2024\r2;;01.02.2024\r",
        "id\tname\tday\n1\tLee, Ann\t31/1/2024\n2\t\t1/2/2024\n",
        "sep=:\nid:name:day\n1:Lee, Ann:1/31/2024\n2::2/1/2024\n",
        "\nid , name , day\n1, \"Lee, Ann\", 31 Jan 2024\n  \n,,\n2, , 1 FEB 2024\n,,\n",
        "{\"id\":1,\"name\":\"Lee, Ann\",\"day\":\"2024-01-31\"}\r\n{\"day\":\"2024-02-01\",\"id\":2}",
        "id,name,day,\n1,\"Lee, Ann\",2024/01/31,\n2,\"\",2024/02/01,\n"
      })
  void readsAFileHoweverItWasSaved(String text) throws IOException {
    TypedFile file = check(text);
    assertThat(types(file)).isEqualTo("d:id:int64 d:name:text d:day:iso-date");
    assertThat(rows(file)).containsExactly("1|Lee, Ann|2024-01-31", "2|null|2024-02-01");
  }

  @Test
  void keepsWhatIsInsideQuotes() throws IOException {
    assertThat(rows(check("a,b\n\" x \",\"say \"\"hi\"\"\r\nbye\"\n")))
        .containsExactly(" x |say \"hi\"\r\nbye");
  }

  @ParameterizedTest
  @CsvSource({
    "1 -20 0, int64",
    "00501 10001, text",
    "+15551234567 1, text",
    "1.50 -0.1 7, decimal",
    "9223372036854775808 1, decimal",
    "0.1000000000000000055511151231257827 1, decimal",
    "true false, boolean",
    "2024-02-29 1999-12-31, iso-date",
    "2023-02-29 1999-12-31, text",
    "2024-02-29T10:00:00.000000001Z, iso-timestamp",
    "1 None, text"
  })
  void infersATypeThatPrintsEveryValueBack(String values, String type) throws IOException {
    TypedFile file = check("v\n" + values.replace(' ', '\n'));
    assertThat(types(file)).isEqualTo("d:v:" + type);
    assertThat(String.join(" ", rows(file))).isEqualTo(values);
  }

  static Stream<Arguments> surprises() {
    return Stream.of(
        arguments(
            "v\n1\n2\nn/a\n", "line 4, column v: 'n/a' is not a number, so the column is text"),
        arguments("v\n$5\n$6\n", "line 2, column v: '$5' is not a number"),
        arguments("v\n" + "1\n".repeat(500) + "007\n", "line 502, column v: '007' is not a number"),
        arguments("v\n" + "1\n".repeat(500) + "1.5\n", "line 502, column v: '1.5' is no int64"),
        arguments("v\n7\n110.101\n", "line 3, column v: '110.101' is read with a decimal point"),
        arguments("v\n12.0\n13.0\n", "--type 'v=int64' would store integers"));
  }

  @ParameterizedTest
  @MethodSource("surprises")
  void saysWhyAColumnHasAWiderType(String text, String remark) throws IOException {
    assertThat(check(text).remarks()).singleElement().asString().contains("sample.csv", remark);
  }

  static Stream<Arguments> badFiles() {
    return Stream.of(
        arguments("", "it is empty"),
        arguments("a,a\n1,2\n", "line 1: two columns are named 'a'"),
        arguments("a,b\n\"x\ny\",2\n\n3\n", "line 5, column b: the header has 2 fields"),
        arguments("a,b\n1,2\n3,4,5\n", "line 3, column 3: the header has 2 fields"),
        arguments("a,b\n1,2\n3,\"4\n", "line 3: a quoted field is not closed"),
        arguments("Report\na;b\n1;2\n", "--skip-lines"),
        arguments("Report,,\na,b,c\n1,2,3\n", "--skip-lines"),
        arguments("a,b\n1,2\nSource: us\n", "--footer-rows 1"),
        arguments("a,b\nx,2\nTotal,2\n", "line 3: the last row has 'Total', and looks like totals"),
        arguments("Flight Date\n32881\n", "line 2, column Flight Date: '32881' could be a spread"),
        arguments("v\n" + "1\n".repeat(500) + "x\n", "line 502, column v: 'x' is not a number"),
        arguments("{\"a\":1}\n{\"a\":2\n{\"a\":3}\n", "line 2: this cannot be read as JSON"),
        arguments("{\"a\":1}\n\n7\n", "line 3: each line must hold an object"),
        arguments("{\"a\":1}\n{}\n", "line 2: every value is missing"),
        arguments("[{\"a\":1}]", "line 1: this is an array"),
        arguments("{\"a\":1,\"a\":2}", "line 1, column a: the object has this name twice"),
        arguments("{\"a\":\"\\ud800\"}", "line 1, column a: a \\u escape gives only half"),
        arguments("a;b,c\n1;2,3\n", "--separator"),
        arguments("a,b\n1,01/02/2024\n", "line 2, column b: '01/02/2024' could have its day"),
        arguments("a;b\n1;7\n2;1,234\n", "line 3, column b: '1,234' could be read in several"));
  }

  @ParameterizedTest
  @MethodSource("badFiles")
  void namesTheCauseInsteadOfGuessing(String text, String message) {
    assertRefused(text, message);
  }

  @Test
  void followsTheUsersAnswers() throws IOException {
    encoding = ISO_8859_1;
    dialect = new Dialect(null, ';', true, 1, null, Set.of("n/a"));
    notation = new Notation(DecimalMark.COMMA, new DateSpelling("d/M/yyyy"));
    chosen = Map.of("MONTH", ColumnType.INT32);
    TypedFile file =
        check(
            "Report\nname;sum;day;month\nZoë;1.234,50;01/02/2024;09\nAl;n/a;;10\n"
                .getBytes(ISO_8859_1));
    assertThat(rows(file)).containsExactly("Zoë|1234.50|2024-02-01|9", "Al|null|null|10");
  }

  @Test
  void refusesBytesOfAnotherEncoding() {
    assertThatThrownBy(() -> check("name\nZoë\n".getBytes(ISO_8859_1)))
        .hasMessageContainingAll("line 2", "--encoding");
  }

  @ParameterizedTest
  @CsvSource({
    "int64, 1.5",
    "int64, 007",
    "int16, 40000",
    "double, 9007199254740993",
    "float, 1e39",
    "boolean, yes",
    "iso-date, 2024-02-30",
    "epoch-millis, 2024-01-01T00:00:00.0001Z"
  })
  void refusesAValueThatItsRecordedTypeWouldChange(String type, String value) {
    recorded = List.of(Column.parse("d:v:" + type));
    assertRefused("V\n" + value, "line 2, column V: '" + value + "' cannot be stored as " + type);
  }

  @Test
  void followsTheTablesNamesAndTypes() throws IOException {
    recorded = List.of(Column.text("x:zip"), Column.float64("x:rate"));
    assertThat(types(check("ZIP,Rate,new\n10001,0.1,2\n")))
        .isEqualTo("x:zip:text x:rate:double d:new:int64");
    chosen = Map.of("zip", ColumnType.INT64);
    assertThatThrownBy(() -> check("zip\n1\n")).hasMessageContaining("has zip as text");
  }

  @Test
  void refusesRepeatedAndBlankKeys() {
    key = "ID";
    assertRefused("id,v\n1,a\n2,b\n1,c\n", "line 4, column id: the key '1' is also on line 2");
    assertRefused("id,v\n1,a\n,b\n", "line 3, column id: the key is blank");
  }

  @Test
  void findsTheEarliestRepeatAmongSeveralParts() throws IOException {
    try (KeyList keys = new KeyList()) {
      for (int line = 0; line < 2000; line++) {
        keys.add(("key" + line % 1000).getBytes(UTF_8), line);
      }
      RepeatedKeys.Repeat repeat = new RepeatedKeys(500).first(keys, KeyList.Key::bytes);
      assertThat(repeat.line()).isEqualTo(1000);
      assertThat(repeat.firstLine()).isZero();
    }
  }

  @Test
  void twoSpellingsOfOneKeyAreARepeat() {
    key = "id";
    chosen = Map.of("id", ColumnType.INT64);
    assertRefused("id\n7\n007\n", "line 3, column id: the key '7' is also on line 2");
  }

  @Test
  void jsonLinesKeepTheirTypesAndTheirNestedValues() throws IOException {
    chosen = Map.of("LATE", ColumnType.INT16);
    TypedFile file =
        check(
            """
            {"n": 1, "zip": "10001", "on": true, "day": "2024-01-31", "doc": {"a": [0.10, 1e400]}}

            {"zip": "", "n": 2.50, "on": null, "late": 7, "doc": "\\u00e9"}
            """);
    assertThat(types(file))
        .isEqualTo("d:n:decimal d:zip:text d:on:boolean d:day:iso-date d:doc:text d:late:int16");
    assertThat(rows(file))
        .containsExactly(
            "1|10001|true|2024-01-31|{\"a\":[0.10,1e400]}|null", "2.50||null|null|é|7");
  }

  @Test
  void aJsonStringIsNoNumberUnlessTheUserSaysSo() throws IOException {
    recorded = List.of(Column.int64("d:n"));
    assertRefused("{\"n\":1}\n{\"n\":\"2\"}", "line 2, column n: the string '2' cannot be stored");
    chosen = Map.of("n", ColumnType.INT64);
    assertThat(rows(check("{\"n\":1}\n{\"n\":\"2\"}"))).containsExactly("1", "2");
  }

  @Test
  void serialDatesAndTotalsAreReadAsTheUserSays() throws IOException {
    String text = "name,date\nAl,45322\nTotal,45323\n";
    chosen = Map.of("date", ColumnType.ISO_DATE);
    dialect = new Dialect(null, null, true, 0, 1, Set.of());
    assertThat(rows(check(text))).containsExactly("Al|2024-01-31");
    chosen = Map.of("date", ColumnType.INT64);
    dialect = new Dialect(null, null, true, 0, 0, Set.of());
    assertThat(rows(check(text))).containsExactly("Al|45322", "Total|45323");
  }

  @Test
  void quotesCanBePlainText() throws IOException {
    String text = "a\tb\n\"Weird\" Al\t5\" nail\n";
    assertRefused(text, "--no-quotes");
    dialect = new Dialect(RowFile.Format.TSV, null, false, 0, null, Set.of());
    assertThat(rows(check(text))).containsExactly("\"Weird\" Al|5\" nail");
  }

  @Test
  void aByteOrderMarkNamesTheEncoding() throws IOException {
    assertThat(rows(check("a\tb\r\nZoë\t1\r\n".getBytes(UTF_16)))).containsExactly("Zoë|1");
  }

  @Test
  void rowsAddedAfterTheCheckAreNotWritten() throws IOException {
    TypedFile file = check("n\n1\n");
    Files.writeString(directory.resolve("sample.csv"), "late\n", StandardOpenOption.APPEND);
    assertThat(rows(file)).containsExactly("1");
  }

  /** A space in front keeps a field off the quick path. */
  @Test
  void theQuickPathReadsNumbersAsTheCarefulOneDoes() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      String field =
          random
              .ints(1 + random.nextInt(i % 2 == 0 ? 5 : 22), 0, 14)
              .mapToObj(at -> "00123456799.-9".substring(at, at + 1))
              .collect(joining());
      for (ColumnType<?> type : List.of(ColumnType.INT64, ColumnType.DECIMAL)) {
        for (DecimalMark mark : DecimalMark.values()) {
          FieldReader reader =
              new FieldReader(type, mark, DateSpelling.ISO, FieldReader.Origin.GUESS);
          assertThat(reader.cell(field)).as(field).isEqualTo(reader.cell(" " + field));
        }
      }
    }
  }

  private void assertRefused(String text, String message) {
    assertThatThrownBy(() -> check(text))
        .isInstanceOf(BadFileException.class)
        .hasMessageContainingAll("sample.csv", message);
  }

  private TypedFile check(String text) throws IOException {
    return check(text.getBytes(UTF_8));
  }

  private TypedFile check(byte[] bytes) throws IOException {
    closeSource();
    source = Source.of(Files.write(directory.resolve("sample.csv"), bytes), encoding);
    return TypedFile.check(
        RowFile.open(source, dialect), new Wishes("d", recorded, chosen, key, notation), _ -> {});
  }

  private static String types(TypedFile file) {
    return file.columns().stream().map(Column::toString).collect(joining(" "));
  }

  private static List<String> rows(TypedFile file) throws IOException {
    List<String> rows = new ArrayList<>();
    file.forEach((_, cells) ->
        rows.add(
            IntStream.range(0, cells.length)
                .mapToObj(i ->
                    cells[i] == null
                        ? "null"
                        : Value.ofCell(file.columns().get(i).type(), cells[i]).text())
                .collect(joining("|"))));
    return rows;
  }
}
