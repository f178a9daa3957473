package dev.sidekey.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConditionTest {
  private static final Column<String> A = Column.text("d:a");
  private static final Column<String> B = Column.text("d:b");

  /** T and F are cells that make a comparison true or false, and U is no cell. */
  @ParameterizedTest
  @CsvSource({
    "T,T,T,T", "T,F,F,T", "T,U,U,T", "F,T,F,T", "F,F,F,F", "F,U,F,U", "U,T,U,T", "U,F,F,U",
    "U,U,U,U"
  })
  void andOrAndNotFollowSqlsTruthTables(String a, String b, String and, String or) {
    RowValues row =
        column -> {
          String cell = Map.of(A, a, B, b).get(column);
          return cell.equals("U") ? null : column.sortableValues(Bytes.toBytes(cell));
        };
    assertThat(truth(A.eq("T"), row)).isEqualTo(a);
    assertThat(truth(A.eq("T").and(B.eq("T")), row)).isEqualTo(and);
    assertThat(truth(A.eq("T").or(B.eq("T")), row)).isEqualTo(or);
    assertThat(truth(A.isNull(), row)).isEqualTo(a.equals("U") ? "T" : "F");
  }

  @Test
  void nanAndMalformedCellsMatchNoComparison() {
    Column<Double> x = Column.float64("d:x");
    for (byte[] cell : List.of(Bytes.toBytes(Double.NaN), Bytes.toBytes("abc"))) {
      RowValues row = column -> column.sortableValues(cell);
      assertThat(List.of(x.ne(1d), x.gt(1d), x.le(1d), x.eq(Double.NaN), x.in(List.of(Double.NaN))))
          .allMatch(condition -> truth(condition, row).equals("U"));
      assertThat(x.isNull().test(row)).isEqualTo(cell.length != Double.BYTES);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[\"x\", \"y\"] | T | T",
        "[\"x\"] | T | F",
        "[\"y\", [\"x\"], null] | F | T",
        "[] | F | F",
        "\"x\" | U | U",
        "[\"x\"] ] | U | U",
        "[x] | U | U"
      })
  void aComparisonOfElementsHoldsIfItDoesForOne(String cell, String equal, String different) {
    RowValues row = column -> column.sortableValues(Bytes.toBytes(cell));
    assertThat(truth(A.elements().eq("x"), row)).isEqualTo(equal);
    assertThat(truth(A.elements().ne("x"), row)).isEqualTo(different);
  }

  @Test
  void deeplyNestedJsonIsAMissingValue() {
    byte[] cell = Bytes.toBytes("[".repeat(100_000) + "]".repeat(100_000));
    assertThat(A.field("x").sortableValues(cell)).isNull();
  }

  @ParameterizedTest
  @CsvSource({"ÉCOLE, école", "ΟΔΟΣ, οδος", "TITLE, title", "ЁЖ, ёж"})
  void ignoringCaseJoinsBothCases(String upper, String lower) {
    assertThat(A.ignoringCase().eq(upper)).isEqualTo(A.ignoringCase().eq(lower));
    assertThat(A.eq(upper)).isNotEqualTo(A.eq(lower));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"d:a:b:int64", "lower(d:p->a.b[]):text", "d:p->x:iso-date", "d:t[]:int32"})
  void aColumnReadsBackFromItsText(String spec) {
    assertThat(Column.parse(spec)).hasToString(spec);
  }

  private static String truth(Condition condition, RowValues row) {
    assertThat(condition.not().not().test(row)).isEqualTo(condition.test(row));
    String truth = (condition.test(row) ? "T" : "") + (condition.not().test(row) ? "F" : "");
    return truth.isEmpty() ? "U" : truth;
  }
}
