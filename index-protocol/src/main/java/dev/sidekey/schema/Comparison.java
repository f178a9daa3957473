package dev.sidekey.schema;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;

/** The six comparison operators, as sets of sortable values. */
@Internal
public enum Comparison {
  EQUAL,
  NOT_EQUAL,
  LESS,
  AT_MOST,
  GREATER,
  AT_LEAST;

  public ByteRanges valuesAgainst(byte[] operand) {
    return switch (this) {
      case EQUAL -> ByteRanges.of(ByteRange.only(operand));
      case AT_LEAST -> ByteRanges.atLeast(operand);
      case GREATER -> ByteRanges.atLeast(ByteRange.justAfter(operand));
      case NOT_EQUAL -> EQUAL.valuesAgainst(operand).complement();
      case LESS -> AT_LEAST.valuesAgainst(operand).complement();
      case AT_MOST -> GREATER.valuesAgainst(operand).complement();
    };
  }
}
