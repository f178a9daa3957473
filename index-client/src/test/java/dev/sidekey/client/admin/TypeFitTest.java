package dev.sidekey.client.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypeFitTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          d:c:int64       | 20240131                         | number-text
          d:c:int32       | Lyon                             | text
          d:c:boolean     | N                                | text
          d:c:double      | 2024-01-31                       | iso-date
          d:c:text        | \\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x2A | int64
          d:c:int64       | \\x00\\x00\\x00\\x2A             | int32
          d:c:text        | \\xFF\\xFE\\xFD                  | bytes
          d:c->n:int64    | {"n": 1.5}                       | decimal
          d:c[]:int64     | ["a", "b"]                       | text
          """)
  void aWrongTypeIsToldFromTheRightOne(String spec, String typed, String right) {
    Column<?> column = Column.parse(spec);
    byte[] cell = ColumnType.BYTES.parse(typed);
    assertThat(TypeFit.fits(column, cell)).isFalse();
    assertThat(TypeFit.best(column, List.of(cell))).first().isEqualTo(ColumnType.named(right));
    assertThat(TypeFit.fits(Column.parse(column.label() + ":" + right), cell)).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          d:c:text      | 北京\\x0A
          d:c:int16     | 09
          d:c->n:int64  | {"other": 1}
          d:c[]:int64   | []
          """)
  void whatIsOddButRightFits(String spec, String typed) {
    assertThat(TypeFit.fits(Column.parse(spec), ColumnType.BYTES.parse(typed))).isTrue();
  }
}
