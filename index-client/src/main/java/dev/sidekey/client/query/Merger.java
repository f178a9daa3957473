package dev.sidekey.client.query;

import dev.sidekey.schema.KeyLayout;
import dev.sidekey.shaded.protobuf.ByteString;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.RowReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns rounds of calls into one sequence of rows. */
interface Merger {
  /** The next row, or null if that takes another round or there is none. */
  RowReader.@Nullable Row poll();

  /** Whether a round could bring more rows. */
  boolean hasPending();

  /** Asks for {@code wanted} further rows, or as many as fit in a page. */
  CompletableFuture<Void> fetch(int wanted);

  /** The rows in {@code bytes}, under the application's keys. */
  static Deque<RowReader.Row> decode(Calls.Response response, ByteString bytes) {
    Deque<RowReader.Row> rows = new ArrayDeque<>();
    if (bytes.isEmpty()) {
      return rows;
    }
    UnaryOperator<byte[]> rename = KeyLayout.parse(response.getKeyLayout())::applicationKey;
    RowReader reader = new RowReader(bytes);
    while (reader.hasNext()) {
      rows.add(reader.next(rename));
    }
    return rows;
  }
}
