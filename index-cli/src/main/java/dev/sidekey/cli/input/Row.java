package dev.sidekey.cli.input;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One row of a file.
 *
 * @param line the line that it starts on, counting from 1
 * @param fields in the order of the file's names; null or absent where a value is missing
 * @param strings the fields that the file itself declares to be neither numbers nor booleans
 */
public record Row(long line, @Nullable String[] fields, BitSet strings) {
  public @Nullable String field(int position) {
    return position < fields.length ? fields[position] : null;
  }
}
