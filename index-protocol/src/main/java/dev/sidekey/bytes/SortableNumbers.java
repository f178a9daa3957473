package dev.sidekey.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Numbers as bytes that sort like the numbers. This is a stored format.
 *
 * <p>An integer is a byte for its sign and digit count, then base-128 digits with the high bit set,
 * so that {@link Tuples} never has to escape them: 0 is {@code 80}, 300 is {@code 82 82 AC} and -2
 * is {@code 7E FE}. Decoders ignore trailing bytes, because the ends of ranges carry some.
 */
public final class SortableNumbers {
  private static final byte NEGATIVE = 0x7F;
  private static final byte ZERO = (byte) 0x80;
  private static final byte POSITIVE = (byte) 0x81;

  private SortableNumbers() {}

  public static byte[] ofLong(long value) {
    int digits = (70 - Long.numberOfLeadingZeros(value < 0 ? ~value : value)) / 7;
    byte[] bytes = new byte[digits + 1];
    bytes[0] = (byte) (value < 0 ? 0x7F - digits : 0x80 + digits);
    for (int i = 0; i < digits; i++) {
      bytes[digits - i] = (byte) ((value >> (7 * i)) | 0x80);
    }
    return bytes;
  }

  public static long toLong(byte[] bytes) {
    long value = bytes[0] < 0 ? 0 : -1;
    for (int i = 1; i <= digitCount(bytes); i++) {
      value = (value << 7) | (bytes[i] & 0x7F);
    }
    return value;
  }

  private static int digitCount(byte[] integer) {
    return integer[0] < 0 ? integer[0] & 0x7F : 0x7F - integer[0];
  }

  /** The two zeros tie, and NaN sorts last. */
  public static byte[] ofDouble(double value) {
    return ofLong(mirrorNegative(Double.doubleToLongBits(value + 0.0)));
  }

  public static double toDouble(byte[] bytes) {
    return Double.longBitsToDouble(mirrorNegative(toLong(bytes)));
  }

  private static long mirrorNegative(long bits) {
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }

  /** A sign, then the exponent, the ASCII digits and a stop; all inverted if negative. */
  public static byte[] ofDecimal(BigDecimal value) {
    if (value.signum() == 0) {
      return new byte[] {ZERO};
    }
    BigDecimal magnitude = value.abs().stripTrailingZeros();
    byte[] body =
        Bytes.add(
            ofLong((long) magnitude.precision() - magnitude.scale()),
            (magnitude.unscaledValue() + "!").getBytes(UTF_8));
    return value.signum() > 0
        ? Bytes.add(new byte[] {POSITIVE}, body)
        : Bytes.add(new byte[] {NEGATIVE}, invert(body));
  }

  public static BigDecimal toDecimal(byte[] bytes) {
    if (bytes[0] == ZERO) {
      return BigDecimal.ZERO;
    }
    byte[] body = Arrays.copyOfRange(bytes, 1, bytes.length);
    if (bytes[0] == NEGATIVE) {
      invert(body);
    }
    int start = digitCount(body) + 1;
    String rest = new String(body, start, body.length - start, UTF_8);
    String digits = rest.substring(0, rest.indexOf('!'));
    BigDecimal magnitude =
        new BigDecimal(new BigInteger(digits), digits.length() - (int) toLong(body));
    magnitude = magnitude.setScale(Math.max(0, magnitude.scale()));
    return bytes[0] == NEGATIVE ? magnitude.negate() : magnitude;
  }

  /** Seconds, then nanoseconds. */
  public static byte[] ofInstant(Instant value) {
    return Bytes.add(ofLong(value.getEpochSecond()), ofLong(value.getNano()));
  }

  public static Instant toInstant(byte[] bytes) {
    return Instant.ofEpochSecond(
        toLong(bytes), toLong(Arrays.copyOfRange(bytes, digitCount(bytes) + 1, bytes.length)));
  }

  private static byte[] invert(byte[] bytes) {
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) ~bytes[i];
    }
    return bytes;
  }
}
