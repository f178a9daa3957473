package dev.sidekey.cli.output;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells out the characters that a terminal would obey instead of showing. */
public final class Escapes {
  /** Controls, line separators, and the marks that reverse the direction of text. */
  private static final String UNSAFE =
      "[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]";

  private static final Pattern ANY = Pattern.compile(UNSAFE);
  private static final Pattern NOT_LAYOUT = Pattern.compile("(?!\\t|\\r?\\n)" + UNSAFE);

  private Escapes() {}

  public static boolean isHarmless(String text) {
    return !ANY.matcher(text).find();
  }

  static String oneLine(String text) {
    return ANY.matcher(text).replaceAll(Escapes::visible);
  }

  /** Leaves tabs and line ends as they are. */
  static String keepingLines(String text) {
    return NOT_LAYOUT.matcher(text).replaceAll(Escapes::visible);
  }

  /** For a line of JSON, whose meaning does not change. */
  static String inJson(String json) {
    return ANY.matcher(json)
        .replaceAll(found -> Matcher.quoteReplacement(unicode(found.group().charAt(0))));
  }

  private static String visible(MatchResult found) {
    char unsafe = found.group().charAt(0);
    return Matcher.quoteReplacement(
        switch (unsafe) {
          case '\n' -> "\\n";
          case '\r' -> "\\r";
          case '\t' -> "\\t";
          default -> unsafe < 0x80 ? "\\x%02X".formatted((int) unsafe) : unicode(unsafe);
        });
  }

  private static String unicode(char unsafe) {
    return "\\u%04X".formatted((int) unsafe);
  }
}
