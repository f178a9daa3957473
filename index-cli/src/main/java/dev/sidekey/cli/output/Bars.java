package dev.sidekey.cli.output;

import org.apache.commons.lang3.StringUtils;

/** Draws a share of a whole. */
public final class Bars {
  private static final String EIGHTHS = "▏▎▍▌▋▊▉█";

  private Bars() {}

  /** Always {@code width} cells wide. Any share above zero shows, and only the whole fills it. */
  public static String of(double share, int width) {
    int all = width * EIGHTHS.length();
    int eighths =
        share >= 1 ? all : share > 0 ? Math.clamp(Math.round(share * all), 1, all - 1) : 0;
    int rest = eighths % EIGHTHS.length();
    return StringUtils.rightPad(
        "█".repeat(eighths / EIGHTHS.length())
            + (rest == 0 ? "" : EIGHTHS.substring(rest - 1, rest)),
        width,
        '·');
  }

  /** The bar, and the share as a percentage that is 100 only at the end. */
  public static String withPercent(double share, int width) {
    return of(share, width) + StringUtils.leftPad((int) (100 * Math.min(1, share)) + "%", 5);
  }
}
