package dev.sidekey.server.pack;

import dev.sidekey.bytes.ByteSink;
import dev.sidekey.bytes.ByteSource;
import dev.sidekey.shaded.guava.collect.ContiguousSet;
import dev.sidekey.shaded.guava.math.LongMath;
import dev.sidekey.shaded.guava.primitives.Shorts;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * For strings of one shape, such as keys, ids and numbers. Each string is read as a number whose
 * digits are its bytes, with as many digit values at each position as occur there. So a constant
 * prefix costs nothing, a decimal digit 3.3 bits, and any one string can be decoded alone.
 *
 * <pre>
 * varint      positions: the length of the longest string
 * alphabets   for each position, a count of runs and then each run's gap and length; the symbols
 *             are a byte plus 1, and 0 for a string that has ended
 * varint      1 if the first word is stored as differences, which suits sorted strings
 * words       the positions in groups of at most 56 bits, each group as {@link Bits}; differences
 *             follow the first string's word, which is a varint
 * </pre>
 */
final class RadixCoded implements Strings {
  private static final int SYMBOLS = 257;
  private static final short[] EVERY_SYMBOL = Shorts.toArray(ContiguousSet.closedOpen(0, SYMBOLS));

  /** Longer strings are rarely of one shape, and finding out is slow. */
  private static final int MAX_POSITIONS = 128;

  /** The alphabets of all positions, one after another. */
  private short[] symbols = new short[64];

  /** Where each position's alphabet starts, and at the end, where the last one ends. */
  private final int[] starts;

  private final int[] wordEnds;
  private final Bits[] words;
  private final long @Nullable [] firstWords;

  RadixCoded(ByteSource in, int count) {
    int positions = Objects.checkIndex(in.size(), MAX_POSITIONS + 1);
    starts = new int[positions + 1];
    for (int position = 0; position < positions; position++) {
      starts[position + 1] = readAlphabet(in, starts[position]);
    }
    wordEnds = wordEnds(position -> starts[position + 1] - starts[position], positions);
    firstWords = in.size() == 1 ? new long[count] : null;
    long sum = firstWords == null ? 0 : in.varint();
    words = new Bits[wordEnds.length];
    for (int word = 0; word < words.length; word++) {
      words[word] = Bits.read(in, count);
    }
    for (int i = 0; firstWords != null && i < count; i++) {
      sum += words[0].get(i);
      firstWords[i] = sum;
    }
  }

  /** Returns where the alphabet ends. */
  private int readAlphabet(ByteSource in, int start) {
    int end = start;
    int symbol = 0;
    for (int runs = in.size(); runs > 0; runs--) {
      symbol += in.size();
      int length = in.size();
      Objects.checkFromIndexSize(symbol, length, SYMBOLS);
      if (end + length > symbols.length) {
        symbols = Arrays.copyOf(symbols, 2 * end + length);
      }
      System.arraycopy(EVERY_SYMBOL, symbol, symbols, end, length);
      symbol += length;
      end += length;
    }
    return end;
  }

  @Override
  public byte[] get(int index) {
    byte[] string = new byte[starts.length - 1];
    int length = string.length;
    int position = length - 1;
    for (int word = words.length - 1; word >= 0; word--) {
      long number = word == 0 && firstWords != null ? firstWords[index] : words[word].get(index);
      for (int first = word == 0 ? 0 : wordEnds[word - 1]; position >= first; position--) {
        int radix = starts[position + 1] - starts[position];
        long higher = radix == 1 ? number : number / radix;
        int symbol = symbols[starts[position] + (int) (number - higher * radix)];
        number = higher;
        string[position] = (byte) (symbol - 1);
        length = symbol == 0 ? position : length;
      }
    }
    return length == string.length ? string : Arrays.copyOf(string, length);
  }

  /** Null if the strings are too long for this codec. */
  static @Nullable ByteSink encode(List<byte[]> strings, boolean sorted) {
    int positions = strings.stream().mapToInt(string -> string.length).max().orElse(0);
    if (positions == 0 || positions > MAX_POSITIONS) {
      return null;
    }
    ByteSink out = new ByteSink().varint(positions);
    short[][] digits = new short[positions][];
    int[] radixes = new int[positions];
    for (int position = 0; position < positions; position++) {
      BitSet alphabet = new BitSet(SYMBOLS);
      for (byte[] string : strings) {
        alphabet.set(symbol(string, position));
      }
      writeRuns(out, alphabet);
      digits[position] = new short[SYMBOLS];
      for (int symbol = alphabet.nextSetBit(0);
          symbol >= 0;
          symbol = alphabet.nextSetBit(symbol + 1)) {
        digits[position][symbol] = (short) radixes[position]++;
      }
    }
    out.varint(sorted ? 1 : 0);
    int position = 0;
    for (int end : wordEnds(at -> radixes[at], positions)) {
      boolean differences = sorted && position == 0;
      long[] numbers = new long[strings.size()];
      for (; position < end; position++) {
        for (int i = 0; radixes[position] > 1 && i < numbers.length; i++) {
          numbers[i] =
              numbers[i] * radixes[position] + digits[position][symbol(strings.get(i), position)];
        }
      }
      if (differences) {
        out.varint(numbers[0]);
        for (int i = numbers.length - 1; i >= 0; i--) {
          numbers[i] -= numbers[Math.max(0, i - 1)];
        }
      }
      Bits.write(out, numbers);
    }
    return out;
  }

  private static int symbol(byte[] string, int position) {
    return position < string.length ? (string[position] & 0xFF) + 1 : 0;
  }

  private static void writeRuns(ByteSink out, BitSet alphabet) {
    ByteSink runs = new ByteSink();
    int count = 0;
    int end = 0;
    for (int start = alphabet.nextSetBit(0); start >= 0; start = alphabet.nextSetBit(end)) {
      runs.varint(start - end);
      end = alphabet.nextClearBit(start);
      runs.varint(end - start);
      count++;
    }
    out.varint(count).raw(runs.array(), 0, runs.size());
  }

  private static int[] wordEnds(IntUnaryOperator radixAt, int positions) {
    int[] ends = new int[positions];
    int count = 0;
    long capacity = 1;
    for (int position = 0; position < positions; position++) {
      int radix = radixAt.applyAsInt(position);
      if (LongMath.saturatedMultiply(capacity, radix) > 1L << Bits.MAX_WIDTH) {
        ends[count++] = position;
        capacity = 1;
      }
      capacity *= radix;
    }
    ends[count++] = positions;
    return Arrays.copyOf(ends, count);
  }
}
