package dev.sidekey.schema;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sidekey.bytes.Tuples;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnTypeTest {
  private final Random random = new Random(1);

  @Test
  void integersSortAndRoundTrip() {
    check(
        ColumnType.INT16,
        naturalOrder(),
        () -> (short) anyLong(),
        Short.MIN_VALUE,
        Short.MAX_VALUE);
    check(
        ColumnType.INT32,
        naturalOrder(),
        () -> (int) anyLong(),
        Integer.MIN_VALUE,
        Integer.MAX_VALUE);
    check(ColumnType.INT64, naturalOrder(), this::anyLong, Long.MIN_VALUE, Long.MAX_VALUE);
    check(ColumnType.BOOLEAN, naturalOrder(), random::nextBoolean);
  }

  @Test
  void floatsSortWithTheZerosTiedAndNanLast() {
    check(
        ColumnType.FLOAT,
        Comparator.comparingDouble(value -> value + 0f),
        () -> Float.intBitsToFloat(random.nextInt()),
        0f,
        -0f,
        Float.NaN,
        Float.NEGATIVE_INFINITY,
        Float.POSITIVE_INFINITY,
        Float.MIN_VALUE);
    check(
        ColumnType.DOUBLE,
        Comparator.comparingDouble(value -> value + 0d),
        () -> Double.longBitsToDouble(random.nextLong()),
        0d,
        -0d,
        Double.NaN,
        Double.NEGATIVE_INFINITY,
        Double.POSITIVE_INFINITY,
        -Double.MIN_VALUE);
  }

  @Test
  void decimalsSortByValueWhateverTheirScale() {
    for (ColumnType<BigDecimal> type : List.of(ColumnType.DECIMAL, ColumnType.NUMBER_TEXT)) {
      check(
          type,
          naturalOrder(),
          () -> new BigDecimal(BigInteger.valueOf(anyLong()), random.nextInt(-3, 4)),
          new BigDecimal("1E+999"),
          new BigDecimal("-1E-1000"),
          BigDecimal.ONE,
          new BigDecimal("1.00"),
          new BigDecimal("-1.1"),
          new BigDecimal("-1.11"));
    }
  }

  @Test
  void timesSortAndRoundTrip() {
    check(ColumnType.EPOCH_MILLIS, naturalOrder(), () -> Instant.ofEpochMilli(anyLong()));
    check(
        ColumnType.ISO_TIMESTAMP,
        naturalOrder(),
        () -> Instant.ofEpochSecond(anyLong() >> 24, random.nextInt(1_000_000_000)));
    check(ColumnType.ISO_DATE, naturalOrder(), () -> LocalDate.ofEpochDay(anyLong() >> 30));
  }

  @Test
  void textSortsByCodePointAndBytesUnsigned() {
    check(
        ColumnType.TEXT,
        comparing(text -> text.codePoints().toArray(), Arrays::compare),
        () -> new String(random.ints(3, 0, 200).toArray(), 0, random.nextInt(4)),
        "ﬁ",
        "😀");
    check(ColumnType.BYTES, Arrays::compareUnsigned, this::anyBytes, Bytes.toBytes("\\x41 $1"));
  }

  @ParameterizedTest
  @CsvSource({
    "int64, 0, 80",
    "int64, 300, 8282ac",
    "int64, -1, 7f",
    "int64, -2, 7efe",
    "int16, 1, 8181",
    "int32, 128, 828180",
    "boolean, true, 8181",
    "double, -0.0, 80",
    "double, 1, 89bff880808080808080",
    "float, 1, 89bff880808080808080",
    "decimal, 0.00, 80",
    "decimal, 12.50, 81818231323521",
    "number-text, -12.5, 7f7e7dcecdcade",
    "iso-date, 1970-01-03, 8182",
    "iso-timestamp, 1970-01-01T00:00:01.000000002Z, 81818182",
    "epoch-millis, 1970-01-01T01:00:01+01:00, 818180",
    "text, é, c3a9",
    "bytes, a\\xFF, 61ff"
  })
  void theStoredBytesStayAsTheyAre(String type, String value, String sortable) {
    assertThat(HexFormat.of().formatHex(ColumnType.named(type).sortableOfText(value)))
        .isEqualTo(sortable);
  }

  @ParameterizedTest
  @CsvSource({
    "2024-02-29, 2024-02-29T00:00:00Z", "2024-02-29 10:30, 2024-02-29T10:30:00Z",
    "2024-02-29T10:30:00+02, 2024-02-29T08:30:00Z",
        "2024-02-29t10:30:00.5z, 2024-02-29T10:30:00.5Z",
    "2024-02-29T10:30-0530, 2024-02-29T16:00:00Z"
  })
  void timestampsMayLeaveOutTheTimeOrTheZone(String text, Instant meaning) {
    assertThat(ColumnType.ISO_TIMESTAMP.parse(text)).isEqualTo(meaning);
  }

  @ParameterizedTest
  @CsvSource({
    "int16, 32768",
    "int64, 1.5",
    "int32, ''",
    "boolean, yes",
    "iso-date, 2023-02-29",
    "iso-timestamp, 2024-01-01T25:00",
    "decimal, 1E+1000",
    "number-text, 1E-999999999",
    "double, x"
  })
  void textOfAnotherTypeIsRefusedByName(String type, String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ColumnType.named(type).parse(text))
        .withMessageContainingAll("'" + text + "'", type);
  }

  @Test
  void anyCellDecodesOrIsMissing() {
    for (ColumnType<?> type : ColumnType.all()) {
      assertThat(type.sortableOfCell(new byte[0]) != null).isEqualTo(type.isByteString());
      for (int round = 0; round < 2000; round++) {
        byte[] cell = anyBytes();
        assertThat(type.sortableOfCell(cell) == null).isEqualTo(type.fromBytes(cell) == null);
      }
    }
  }

  @SafeVarargs
  private static <T> void check(
      ColumnType<T> type, Comparator<T> order, Supplier<T> any, T... awkward) {
    List<T> values = new ArrayList<>(Stream.generate(any).limit(2000).toList());
    for (T value : awkward) {
      values.add(value);
    }
    values.sort(order);
    T previous = values.get(0);
    for (T value : values) {
      byte[] sortable = type.toSortable(value);
      assertThat(
              List.of(
                  type.fromSortable(sortable),
                  type.fromBytes(type.toBytes(value)),
                  type.parse(type.format(value))))
          .as("%s %s", type, value)
          .allMatch(back -> order.compare(back, value) == 0);
      assertThat(type.sortableOfCell(type.toBytes(value))).isEqualTo(sortable);

      int sign = Integer.signum(order.compare(previous, value));
      byte[] before = type.toSortable(previous);
      assertThat(
              Stream.of(
                      Bytes.compareTo(before, sortable),
                      Bytes.compareTo(
                          Tuples.component(before, false), Tuples.component(sortable, false)),
                      Bytes.compareTo(
                          Tuples.component(sortable, true), Tuples.component(before, true)))
                  .map(Integer::signum))
          .as("%s %s against %s", type, previous, value)
          .containsOnly(sign);
      previous = value;
    }
  }

  /** Of every magnitude. */
  private long anyLong() {
    return random.nextLong() >> random.nextInt(64);
  }

  private byte[] anyBytes() {
    byte[] bytes = new byte[random.nextInt(10)];
    random.nextBytes(bytes);
    return bytes;
  }
}
