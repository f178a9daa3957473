package dev.sidekey.server.plan;

import dev.sidekey.bytes.ByteSink;
import dev.sidekey.bytes.Tuples;
import dev.sidekey.schema.Order;
import dev.sidekey.schema.RowValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query's order, as keys that sort bytewise: the columns as {@link Tuples}, then the stored row
 * key. Page tokens hold these keys, so they must not depend on the plan.
 */
public record SortOrder(List<Order> keys) {
  public byte[] keyOf(RowValues values, byte[] row) {
    ByteSink key = new ByteSink();
    for (Order order : keys) {
      byte[] component = Tuples.component(values.single(order.column()), order.isDescending());
      key.raw(component, 0, component.length);
    }
    return key.raw(row, 0, row.length).toArray();
  }

  /** Whether {@code bytes}, which a client sent, have a component for each column. */
  public boolean isKey(byte[] bytes) {
    try {
      return !partsOf(bytes).isEmpty();
    } catch (IndexOutOfBoundsException malformed) {
      return false;
    }
  }

  /** The values in a key, null where missing, and last its row. */
  List<byte @Nullable []> partsOf(byte[] key) {
    List<byte @Nullable []> parts = new ArrayList<>();
    int offset = 0;
    for (Order order : keys) {
      parts.add(Tuples.value(key, offset, order.isDescending()));
      offset = Tuples.end(key, offset, order.isDescending());
    }
    parts.add(Arrays.copyOfRange(key, offset, key.length));
    return parts;
  }
}
