package dev.sidekey.cli.load;

import dev.sidekey.cli.types.TypedFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Writes a file's rows in batches, and reads on while the servers work. */
public final class RowLoader {
  private static final int BATCH_ROWS = 4000;
  private static final int BATCH_BYTES = 2 << 20;
  private static final int WRITERS = 3;

  /** What a cell takes in memory beside its key and value. */
  private static final int CELL_BYTES = 64;

  private record Cell(byte[] family, byte[] qualifier) {}

  private record Written(int rows, int updated) {}

  private final Destination destination;
  private final TypedFile file;
  private final boolean mayMeetRows;
  private final LongConsumer progress;
  private final List<Cell> names;
  private final GeneratedKeys generated;
  private final ExecutorService writers = Executors.newFixedThreadPool(WRITERS);
  private final Deque<Future<Written>> underWay = new ArrayDeque<>();
  private List<Put> batch = new ArrayList<>();
  private long batchBytes;
  private long written;
  private long updated;

  /** {@code progress} is told how many rows have been written. */
  public RowLoader(Destination destination, TypedFile file, LongConsumer progress) {
    this.destination = destination;
    this.file = file;
    this.mayMeetRows = destination.hasRows() && file.keyColumn() != null;
    this.progress = progress;
    this.generated = new GeneratedKeys(destination.layout(), file.rows());
    this.names =
        file.columns().stream()
            .map(column ->
                new Cell(Bytes.toBytes(column.family()), Bytes.toBytes(column.qualifier())))
            .toList();
  }

  public void load() throws IOException {
    try {
      file.forEach(this::add);
      send();
      awaitAllBut(0);
    } finally {
      writers.shutdownNow();
    }
  }

  public long written() {
    return written;
  }

  /** How many of the written rows had keys that the table already held. */
  public long updated() {
    return updated;
  }

  private void add(byte @Nullable [] key, byte[] @Nullable [] cells) throws IOException {
    Put put = new Put(key == null ? generated.next() : key, true);
    for (int i = 0; i < cells.length; i++) {
      byte[] cell = cells[i];
      if (cell != null) {
        put.addColumn(names.get(i).family, names.get(i).qualifier, cell);
        batchBytes += CELL_BYTES + put.getRow().length + cell.length;
      }
    }
    batch.add(put);
    if (batch.size() == BATCH_ROWS || batchBytes >= BATCH_BYTES) {
      send();
    }
  }

  /** Batches may overtake each other, since no two rows of a file have the same key. */
  private void send() throws IOException {
    List<Put> full = batch;
    batch = new ArrayList<>();
    batchBytes = 0;
    underWay.add(writers.submit(() -> write(full)));
    awaitAllBut(WRITERS);
  }

  private void awaitAllBut(int batches) throws IOException {
    try {
      while (underWay.size() > batches) {
        Written done = underWay.remove().get();
        written += done.rows;
        updated += done.updated;
        progress.accept(written);
      }
    } catch (ExecutionException e) {
      throw ExceptionUtils.asRuntimeException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted");
    }
  }

  private Written write(List<Put> puts) throws IOException {
    try (Table table = destination.open()) {
      List<Put> updates = mayMeetRows ? ofExistingRows(table, puts) : List.of();
      table.put(puts);
      List<Delete> blanks = new ArrayList<>();
      updates.stream()
          .map(this::blanksOf)
          // One that names no column would remove the whole row.
          .filter(delete -> !delete.isEmpty())
          .forEach(blanks::add);
      if (!blanks.isEmpty()) {
        table.delete(blanks);
      }
      return new Written(puts.size(), updates.size());
    }
  }

  private static List<Put> ofExistingRows(Table table, List<Put> puts) throws IOException {
    boolean[] exists = table.exists(puts.stream().map(put -> new Get(put.getRow())).toList());
    return IntStream.range(0, exists.length).filter(i -> exists[i]).mapToObj(puts::get).toList();
  }

  /** Where the file is blank, an older value must not show through. */
  private Delete blanksOf(Put put) {
    Delete delete = new Delete(put.getRow());
    names.stream()
        .filter(cell -> !put.has(cell.family, cell.qualifier))
        .forEach(cell -> delete.addColumns(cell.family, cell.qualifier));
    return delete;
  }
}
