package dev.sidekey.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.google.gson.JsonParser;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class OutputTest {
  private final StringWriter out = new StringWriter();
  private final Terminal terminal =
      new Terminal(InputStream.nullInputStream(), out, new PrintWriter(new StringWriter()), false);

  @Test
  void tablesAlignWideAndCombiningCharacters() throws IOException {
    Printer printer = Format.TABLE.printer(terminal, List.of("name", "n"));
    printer.row(Value.text("城关镇"), Value.number(5));
    printer.row(Value.text("Zoe\u0308"), Value.number(-120));
    printer.row(Value.text("a\n\033"));
    printer.finish();
    assertThat(out.toString().lines())
        .containsExactly(
            "name        n", "-------  ----", "城关镇      5", "Zoe\u0308      -120", "a\\n\\x1B");
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {
        "=1+1, '=1+1",
        "@SUM(A1), '@SUM(A1)",
        "+1, '+1",
        "-2+3, '-2+3",
        "-2.5, -2.5",
        "a=b, a=b"
      })
  void csvKeepsFormulasAsText(String text, String written) throws IOException {
    Format.CSV.print(terminal, Value.text(text));
    assertThat(out).hasToString(written + "\n");
  }

  @Test
  void jsonKeepsTypesAndEveryCharacter() throws IOException {
    String hostile = "\"\\\033\u009B\u202E\n";
    Printer printer = Format.JSON.printer(terminal, List.of("text", "number", "nan", "missing"));
    printer.row(Value.text(hostile), Value.number(-1), Value.of(ColumnType.DOUBLE, Double.NaN));
    printer.finish();
    assertThat(out.toString())
        .doesNotContain("\033", "\u009B", "\u202E")
        .endsWith("\"number\":-1,\"nan\":\"NaN\",\"missing\":null}\n]\n");
    assertThat(
            JsonParser.parseString(out.toString())
                .getAsJsonArray()
                .get(0)
                .getAsJsonObject()
                .get("text")
                .getAsString())
        .isEqualTo(hostile);
  }

  @ParameterizedTest
  @EnumSource
  void rowsStreamAndALateColumnIsStillShown(Format format) throws IOException {
    Printer printer = format.printer(terminal, List.of("key"));
    for (int row = 0; row < Printer.BLOCK_ROWS; row++) {
      printer.row(Value.text("early"));
    }
    assertThat(out.toString()).contains("early");
    printer.row(Map.of("key", Value.text("last"), "d:late", Value.text("surprise")));
    printer.finish();
    assertThat(out.toString()).contains("d:late", "surprise");
  }

  @Test
  void undeclaredAndUndecodableCellsAreShown() {
    Column<Long> id = Column.int64("d:id");
    RowView view = RowView.ofAllCells(List.of(id, Column.int64("d:n"), Column.text("d:t")), id);
    Result row =
        row(
            cell("id", Bytes.toBytes(7L)),
            cell("n", Bytes.toBytes("many")),
            cell("t", new byte[] {'a', (byte) 0xFF}),
            cell("x", Bytes.toBytes((short) 1)));
    assertThat(view.values(row))
        .containsExactly(
            entry("id", Value.number(7)),
            entry("n", Value.text("many")),
            entry("t", Value.text("a\\xFF")),
            entry("d:x", Value.text("\\x00\\x01")));
    assertThat(view.values(row(cell("id", Bytes.toBytes(8L)))))
        .containsExactly(entry("id", Value.number(7)), entry("d:id", Value.number(8)));
  }

  @Test
  void csvQuotesWhatAReaderWouldChange() throws IOException {
    Printer printer = Format.CSV.printer(terminal, List.of("=a", "b", "c", "d"));
    printer.row(Value.text(" x"), Value.text("1,\"2\"\n"), Value.text("\033[2J"), Value.number(-1));
    printer.finish();
    assertThat(out).hasToString("'=a,b,c,d\n\" x\",\"1,\"\"2\"\"\n\",\\x1B[2J,-1\n");
  }

  @ParameterizedTest
  @CsvSource({"0, ····", "0.0001, ▏···", "0.5, ██··", "0.9999, ███▉", "1, ████", "NaN, ····"})
  void aBarIsEmptyOrFullOnlyAtItsEnds(double share, String bar) {
    assertThat(Bars.of(share, 4)).isEqualTo(bar);
  }

  @Test
  void headingsNeverClash() {
    List<Column<?>> columns = List.of(Column.text("d:key"), Column.text("d:a"), Column.text("e:a"));
    assertThat(RowView.of(columns, null).headings()).containsExactly("_key", "key", "d:a", "e:a");
  }

  private static Cell cell(String qualifier, byte[] value) {
    return new KeyValue("7".getBytes(UTF_8), "d".getBytes(UTF_8), qualifier.getBytes(UTF_8), value);
  }

  private static Result row(Cell... cells) {
    return Result.create(Stream.of(cells).sorted(CellComparator.getInstance()).toList());
  }
}
