package dev.sidekey.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TuplesTest {
  @Test
  void theStoredBytesStayAsTheyAre() {
    byte[] value = {0x61, 0, 1, (byte) 0xFF};
    assertThat(HexFormat.of().formatHex(Tuples.component(value, false)))
        .isEqualTo("016101010102ff00");
    assertThat(HexFormat.of().formatHex(Tuples.component(value, true)))
        .isEqualTo("019efefefefd00ff");
    assertThat(Tuples.component(null, false)).containsExactly(2);
    assertThat(Tuples.component(null, true)).containsExactly(2);
  }

  @ParameterizedTest
  @CsvSource({"false,false", "false,true", "true,false", "true,true"})
  void pairsSortByEachComponentInTurnAndComeApartAgain(boolean firstDown, boolean secondDown) {
    byte[] previous = {};
    for (byte[] first : inOrder(firstDown)) {
      for (byte[] second : inOrder(secondDown)) {
        byte[] tuple =
            Bytes.add(Tuples.component(first, firstDown), Tuples.component(second, secondDown));
        int middle = Tuples.end(tuple, 0, firstDown);

        assertThat(Bytes.compareTo(previous, tuple)).isNegative();
        assertThat(Tuples.value(tuple, 0, firstDown)).isEqualTo(first);
        assertThat(Tuples.value(tuple, middle, secondDown)).isEqualTo(second);
        assertThat(Tuples.end(tuple, middle, secondDown)).isEqualTo(tuple.length);
        previous = tuple;
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRangeHoldsExactlyTheTuplesThatStartWithItsValues(boolean descending) {
    List<byte[]> values = inOrder(descending);
    for (byte[] from : ShortStrings.upTo(2)) {
      for (byte[] to : ShortStrings.upTo(2)) {
        ByteRange range = new ByteRange(from, to);
        ByteRange tuples = Tuples.range(range, descending);
        for (byte[] value : values) {
          for (byte[] rest : List.of(new byte[0], new byte[] {0}, new byte[] {-1, -1})) {
            assertThat(tuples.contains(Bytes.add(Tuples.component(value, descending), rest)))
                .as(() -> Bytes.toStringBinary(value) + " in " + range)
                .isEqualTo(value != null && range.contains(value));
          }
        }
      }
    }
  }

  /** The missing value comes last in both directions. */
  private static List<byte[]> inOrder(boolean descending) {
    List<byte[]> values = new ArrayList<>(ShortStrings.upTo(3));
    if (descending) {
      Collections.reverse(values);
    }
    values.add(null);
    return values;
  }
}
