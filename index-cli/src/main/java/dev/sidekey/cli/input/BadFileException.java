package dev.sidekey.cli.input;

import java.io.IOException;
import org.apache.commons.lang3.StringUtils;

/** A file cannot be imported as it is. The message says where and why. */
public final class BadFileException extends IOException {
  private static final long serialVersionUID = 1;
  private static final int LONGEST_QUOTE = 60;

  public BadFileException(String place, String problem) {
    super(place + ": " + problem);
  }

  public static String quote(String value) {
    return "'" + StringUtils.abbreviate(value, LONGEST_QUOTE) + "'";
  }
}
