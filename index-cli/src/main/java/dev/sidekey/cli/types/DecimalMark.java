package dev.sidekey.cli.types;

import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How a file writes numbers. */
public enum DecimalMark {
  /** 1234.5, with no thousands separators. */
  PLAIN('.', "(?!)"),
  /** 1,234.5 */
  POINT('.', "[,'\\h]"),
  /** 1.234,5 */
  COMMA(',', "[.'\\h]");

  private static final char TYPOGRAPHIC_MINUS = '−';
  private static final int LONG_DIGITS = 18;

  private final char mark;
  private final Pattern thousands;
  private final Pattern number;

  DecimalMark(char mark, String thousands) {
    this.mark = mark;
    this.thousands = Pattern.compile(thousands);
    this.number =
        Pattern.compile(
            "[-+]?(?:(?:\\d+|[1-9]\\d{0,2}(?:%1$s\\d{3})++)(?:[%2$s]\\d+)?|[%2$s]\\d+)(?:[eE][-+]?\\d{1,3})?"
                .formatted(thousands, mark));
  }

  /**
   * The digits after the point of a short number with no leading zero, such as -12 or 0.50, and -1
   * for any other field. Most numbers are such, and a pattern would be most of an import's work.
   */
  int plainScale(String field) {
    int length = field.length();
    int start = field.startsWith("-") ? 1 : 0;
    int point = length;
    for (int i = start; i < length; i++) {
      char next = field.charAt(i);
      if (next == '.' && mark == '.' && point == length && i < length - 1) {
        point = i;
      } else if (next < '0' || next > '9') {
        return -1;
      }
    }
    int whole = point - start;
    if (whole == 0 || whole > LONG_DIGITS || length > 2 * LONG_DIGITS) {
      return -1;
    }
    return whole > 1 && field.charAt(start) == '0' ? -1 : Math.max(0, length - point - 1);
  }

  @Nullable BigDecimal parse(String field) {
    if (plainScale(field) >= 0) {
      return new BigDecimal(field);
    }
    String text = field.strip().replace(TYPOGRAPHIC_MINUS, '-');
    if (!number.matcher(text).matches()) {
      return null;
    }
    return new BigDecimal(
        this == PLAIN ? text : thousands.matcher(text).replaceAll("").replace(mark, '.'));
  }
}
