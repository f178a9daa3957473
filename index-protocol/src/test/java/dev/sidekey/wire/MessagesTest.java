package dev.sidekey.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.Index;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class MessagesTest {
  private static final Column<Long> AMOUNT = Column.int64("d:amount");
  private static final Column<String> TAGS =
      Column.text("e:doc").field("a", "b").elements().ignoringCase();

  @Test
  void anIndexWithEveryKindOfColumnAndConditionRoundTrips() throws IOException {
    Index index =
        Index.named("all")
            .on(TAGS, AMOUNT.desc())
            .include(
                ColumnType.all().stream()
                    .map(type -> Column.of("d:x", type))
                    .toArray(Column<?>[]::new))
            .where(AMOUNT.isNull().or(TAGS.eq("x").not()).or(AMOUNT.ne(3L)).and(TAGS.isNotNull()));

    Stored.Index stored = Stored.Index.parseFrom(Messages.of(-7, index).toByteArray());

    assertThat(Messages.index(stored)).isEqualTo(index);
    assertThat(stored.getId()).isEqualTo(-7);
  }

  @Test
  void theDeepestConditionArrivesAndADeeperOneIsRefused() throws IOException {
    Condition deepest = nested(64);
    Calls.Request request =
        Calls.Request.newBuilder()
            .setQuery(Calls.Query.newBuilder().setCondition(Messages.of(deepest)))
            .build();

    assertThat(
            Messages.condition(
                Calls.Request.parseFrom(request.toByteArray()).getQuery().getCondition()))
        .isEqualTo(deepest);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Messages.of(nested(65)))
        .withMessageContaining("64 deep");
  }

  private static Condition nested(int depth) {
    if (depth == 1) {
      return AMOUNT.isNotNull();
    }
    return depth % 2 == 0
        ? TAGS.isNull().and(nested(depth - 1))
        : TAGS.isNull().or(nested(depth - 1));
  }

  @Test
  void unknownKindsAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> Messages.condition(Stored.Condition.newBuilder().setKindValue(99).build()))
        .withMessageContaining("99");
  }

  @Test
  void rowsRoundTripWhateverTheirColumnsAndTimestamps() throws IOException {
    Random random = new Random(1);
    RowWriter writer = new RowWriter();
    List<List<Cell>> rows = new ArrayList<>();
    for (int row = 0; row < 500; row++) {
      List<Cell> cells = new ArrayList<>();
      for (int left = random.nextInt(5); left > 0; left--) {
        byte[] value = new byte[random.nextInt(300)];
        random.nextBytes(value);
        cells.add(
            new KeyValue(
                Bytes.toBytes(row),
                new byte[] {(byte) random.nextInt(2)},
                new byte[random.nextInt(2)],
                random.nextLong() >>> random.nextInt(1, 64),
                value));
      }
      rows.add(cells);
      writer.add(Bytes.toBytes(-row), Bytes.toBytes(row), cells);
    }

    RowReader reader = new RowReader(writer.finish());
    for (int row = 0; row < rows.size(); row++) {
      RowReader.Row read = reader.next(key -> key);
      assertThat(read.sortKey()).isEqualTo(Bytes.toBytes(-row));
      assertThat(read.storedKey()).isEqualTo(Bytes.toBytes(row));
      assertThat(bytes(read.cells())).isEqualTo(bytes(rows.get(row)));
    }
    assertThat(reader.hasNext()).isFalse();
  }

  private static List<Bytes> bytes(List<Cell> cells) {
    return cells.stream().map(cell -> new Bytes(((KeyValue) cell).getBuffer())).toList();
  }
}
