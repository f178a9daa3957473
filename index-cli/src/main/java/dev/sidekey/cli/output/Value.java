package dev.sidekey.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidekey.schema.ColumnType;
import java.util.Arrays;
import org.apache.hadoop.hbase.util.Bytes;

/** One value to print. Its kind decides its alignment and its quoting. */
public record Value(String text, Kind kind) {
  /** The kinds of value that JSON has. */
  public enum Kind {
    TEXT,
    NUMBER,
    BOOLEAN
  }

  public static Value text(String text) {
    return new Value(text, Kind.TEXT);
  }

  public static Value number(long number) {
    return new Value(Long.toString(number), Kind.NUMBER);
  }

  public static <T> Value of(ColumnType<T> type, T value) {
    Kind kind =
        switch (value) {
          case Boolean _ -> Kind.BOOLEAN;
          case Double real when !Double.isFinite(real) -> Kind.TEXT;
          case Float real when !Float.isFinite(real) -> Kind.TEXT;
          case Number _ -> Kind.NUMBER;
          default -> Kind.TEXT;
        };
    return new Value(type.format(value), kind);
  }

  /** A cell as its type reads it, or as {@link #raw} bytes if it is not of that type. */
  public static <T> Value ofCell(ColumnType<T> type, byte[] cell) {
    if (type.equals(ColumnType.TEXT)) {
      String text = new String(cell, UTF_8);
      return text(Arrays.equals(text.getBytes(UTF_8), cell) ? text : Bytes.toStringBinary(cell));
    }
    T value = type.fromBytes(cell);
    return value == null ? raw(cell) : of(type, value);
  }

  /** Bytes of no known type: printable UTF-8 as it is, and others as the HBase shell shows them. */
  public static Value raw(byte[] bytes) {
    Value text = ofCell(ColumnType.TEXT, bytes);
    return Escapes.isHarmless(text.text) ? text : text(Bytes.toStringBinary(bytes));
  }
}
