package dev.sidekey.cli.output;

import java.util.Locale;

/** Quantities as messages give them. */
public final class Words {
  private static final String[] UNITS = {"B", "kB", "MB", "GB", "TB"};

  private Words() {}

  /** Such as "1 row" or "12,000 rows". */
  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  public static String size(long bytes) {
    int unit = Math.min((Long.toString(bytes).length() - 1) / 3, UNITS.length - 1);
    return unit == 0
        ? bytes + " B"
        : String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1000, unit), UNITS[unit]);
  }

  public static String secondsSince(long startNanos) {
    return String.format(Locale.ROOT, "%.1f s", (System.nanoTime() - startNanos) / 1e9);
  }
}
