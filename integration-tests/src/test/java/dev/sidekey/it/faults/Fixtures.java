package dev.sidekey.it.faults;

import dev.sidekey.it.model.Field;
import dev.sidekey.schema.Index;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;

/** The columns, indexes and row keys that the scenarios share. */
final class Fixtures {
  /** In family d, which keeps one version. */
  static final Field<String> C = Field.text("d:c");

  static final Field<Long> N = Field.int64("d:n");
  static final Field<Long> A = Field.int64("d:a");
  static final Field<Long> B = Field.int64("d:b");

  /** Never indexed. */
  static final Field<Long> X = Field.int64("d:x");

  /** In family v, which keeps three versions. */
  static final Field<String> V = Field.text("v:c");

  static final Index BY_C = Index.named("by_c").on(C.column());
  static final Index BY_N = Index.named("by_n").on(N.column());
  static final Index BY_V = Index.named("by_v").on(V.column());
  static final Index BY_AB = Index.named("by_ab").on(A.column(), B.column());

  private Fixtures() {}

  static byte[] bytes(String text) {
    return Bytes.toBytesBinary(text);
  }

  static String key(int number) {
    return "r%05d".formatted(number);
  }

  static List<String> keys(int from, int toExclusive) {
    return keys(from, toExclusive, _ -> true);
  }

  static List<String> keys(int from, int toExclusive, IntPredicate wanted) {
    return IntStream.range(from, toExclusive).filter(wanted).mapToObj(Fixtures::key).toList();
  }

  static <T> Put put(String row, Field<T> field, T value) {
    return put(row, field, value, HConstants.LATEST_TIMESTAMP);
  }

  static <T> Put put(String row, Field<T> field, T value, long timestamp) {
    return new Put(bytes(row))
        .addColumn(field.family(), field.qualifier(), timestamp, field.encode(value));
  }
}
