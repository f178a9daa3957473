package dev.sidekey.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import dev.sidekey.bytes.ByteSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;

/** Reads what {@link RowWriter} wrote. */
public final class RowReader {
  private final ByteSource in;
  private final List<byte[]> families = new ArrayList<>();
  private final List<byte[]> qualifiers = new ArrayList<>();
  private long timestamp;

  /** A row whose cells carry {@code key}. */
  public record Row(byte[] sortKey, byte[] storedKey, byte[] key, List<Cell> cells) {}

  public RowReader(ByteString rows) {
    in = new ByteSource(rows.toByteArray(), 0);
  }

  public boolean hasNext() {
    return in.position() < in.array().length;
  }

  /** The next row, under the key that {@code rename} gives for its stored one. */
  public Row next(UnaryOperator<byte[]> rename) {
    byte[] sortKey = in.string();
    byte[] storedKey = in.string();
    byte[] key = rename.apply(storedKey);
    int count = in.size();
    List<Cell> cells = new ArrayList<>(count);
    for (int place = 0; place < count; place++) {
      if (in.varint() != 0) {
        remember(families, place);
        remember(qualifiers, place);
      }
      timestamp += CodedInputStream.decodeZigZag64(in.varint());
      byte[] family = families.get(place);
      byte[] qualifier = qualifiers.get(place);
      int length = in.size();
      cells.add(
          new KeyValue(
              key,
              0,
              key.length,
              family,
              0,
              family.length,
              qualifier,
              0,
              qualifier.length,
              timestamp,
              KeyValue.Type.Put,
              in.array(),
              in.skip(length),
              length));
    }
    return new Row(sortKey, storedKey, key, cells);
  }

  private void remember(List<byte[]> names, int place) {
    if (place == names.size()) {
      names.add(in.string());
    } else {
      names.set(place, in.string());
    }
  }
}
