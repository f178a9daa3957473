package dev.sidekey.cli.types;

import static dev.sidekey.cli.input.BadFileException.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sidekey.cli.input.BadFileException;
import dev.sidekey.cli.input.Row;
import dev.sidekey.cli.input.RowFile;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.hbase.HConstants;
import org.jspecify.annotations.Nullable;

/** A file whose columns have types, and whose every field has been found to fit. */
public final class TypedFile {
  /** Leaves room for the prefix of a key layout. */
  private static final int LONGEST_KEY = HConstants.MAX_ROW_LENGTH - 8;

  /** HBase's usual limit for a cell, less its key. */
  private static final int LARGEST_VALUE = (10 << 20) - (64 << 10);

  private static final int MOST_BYTES_PER_CHAR = 3;
  private static final int ROWS_PER_REPORT = 1 << 14;

  /** Receives a row's key, if the file has keys, and a cell or null for each column. */
  @FunctionalInterface
  public interface RowConsumer {
    void accept(byte @Nullable [] key, byte[] @Nullable [] cells) throws IOException;
  }

  private final RowFile file;
  private final Wishes wishes;
  private final int keyPosition;
  private final List<Wishes.Plan> plans = new ArrayList<>();
  private final List<FieldReader> readers = new ArrayList<>();
  private final List<Column<?>> columns = new ArrayList<>();
  private long rows;

  /** Reads the whole file once. {@code progress} is told what share of it has been read. */
  public static TypedFile check(RowFile file, Wishes wishes, DoubleConsumer progress)
      throws IOException {
    TypedFile typed = new TypedFile(file, wishes);
    try (KeyList keys = new KeyList()) {
      typed.survey(keys, progress);
      typed.refuseRepeats(keys);
    }
    return typed;
  }

  private TypedFile(RowFile file, Wishes wishes) {
    this.file = file;
    this.wishes = wishes;
    this.keyPosition = wishes.key() == null ? -1 : file.position(wishes.key());
  }

  public List<Column<?>> columns() {
    return List.copyOf(columns);
  }

  /** Why columns have their types, where that may surprise. */
  public List<String> remarks() {
    return plans.stream().flatMap(plan -> plan.survey().remark().stream()).toList();
  }

  public @Nullable Column<?> keyColumn() {
    return keyPosition < 0 ? null : columns.get(keyPosition);
  }

  public long rows() {
    return rows;
  }

  public void forEach(RowConsumer consumer) throws IOException {
    file.forEach(row -> {
      byte[] @Nullable [] cells = new byte[readers.size()][];
      for (int i = 0; i < row.fields().length; i++) {
        String field = row.field(i);
        if (field != null) {
          cells[i] = cell(field, row.line(), i);
        }
      }
      consumer.accept(keyPosition < 0 ? null : rowKey(keyField(row), row.line()), cells);
    });
  }

  private void survey(KeyList keys, DoubleConsumer progress) throws IOException {
    wishes.checkAgainst(file, false);
    planNewColumns();
    file.forEach(row -> {
      if (row.fields().length > plans.size()) {
        planNewColumns();
      }
      see(row);
      if (keyPosition >= 0) {
        keys.add(keyField(row).getBytes(UTF_8), row.line());
      }
      if (rows++ % ROWS_PER_REPORT == 0) {
        progress.accept(file.source().shareRead());
      }
    });
    wishes.checkAgainst(file, true);
    for (Wishes.Plan plan : plans) {
      readers.add(plan.survey().reader());
      columns.add(Column.of(plan.cell(), readers.getLast().type()));
    }
  }

  private void planNewColumns() throws BadFileException {
    for (String name : file.names().subList(plans.size(), file.names().size())) {
      Wishes.Plan plan = wishes.plan(file, name);
      if (plans.stream().anyMatch(other -> other.cell().equals(plan.cell()))) {
        throw new BadFileException(
            file.source().name(),
            "%s and a name in other letter case both mean the column %s"
                .formatted(quote(name), plan.cell()));
      }
      plans.add(plan);
    }
  }

  private void see(Row row) throws BadFileException {
    boolean isEmpty = true;
    for (int i = 0; i < row.fields().length; i++) {
      String field = row.field(i);
      if (field != null) {
        isEmpty = false;
        if (field.length() > LARGEST_VALUE / MOST_BYTES_PER_CHAR
            && field.getBytes(UTF_8).length > LARGEST_VALUE) {
          throw problem(row.line(), i, "the value is too large for HBase, which takes 10 MB");
        }
        plans.get(i).survey().see(row.line(), field, row.strings().get(i));
      }
    }
    if (isEmpty) {
      throw new BadFileException(
          file.source().place(row.line()), "every value is missing, and HBase has no empty rows");
    }
  }

  private void refuseRepeats(KeyList keys) throws IOException {
    RepeatedKeys.Repeat repeat =
        new RepeatedKeys().first(keys, key -> rowKey(new String(key.bytes(), UTF_8), key.line()));
    if (repeat != null) {
      throw problem(
          repeat.line(),
          keyPosition,
          "the key %s is also on line %d; choose a unique column, or leave out --key"
              .formatted(quote(new String(repeat.key(), UTF_8)), repeat.firstLine()));
    }
  }

  private byte[] cell(String field, long line, int position) throws BadFileException {
    byte[] cell = position < readers.size() ? readers.get(position).cell(field) : null;
    if (cell == null) {
      throw problem(line, position, "the file has changed since it was checked");
    }
    return cell;
  }

  private String keyField(Row row) throws BadFileException {
    String field = row.field(keyPosition);
    if (field == null || field.isEmpty()) {
      throw problem(row.line(), keyPosition, "the key is blank");
    }
    return field;
  }

  private byte[] rowKey(String field, long line) throws BadFileException {
    byte[] key = asText(readers.get(keyPosition).type(), cell(field, line, keyPosition));
    if (key.length > LONGEST_KEY) {
      throw problem(line, keyPosition, "a key may have " + LONGEST_KEY + " bytes at most");
    }
    return key;
  }

  /** Keys are text, so that any client can ask for row 42 without knowing a type. */
  private static <T> byte[] asText(ColumnType<T> type, byte[] cell) {
    return type.isByteString()
        ? cell
        : type.format(requireNonNull(type.fromBytes(cell))).getBytes(UTF_8);
  }

  private BadFileException problem(long line, int position, String problem) {
    return new BadFileException(file.source().place(line, file.names().get(position)), problem);
  }
}
