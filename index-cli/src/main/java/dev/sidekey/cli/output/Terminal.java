package dev.sidekey.cli.output;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;

/**
 * A command's streams. Results go to {@code out}, and everything else to {@code err}.
 *
 * @param out not a PrintWriter, which would hide a closed pipe or a full disk
 * @param interactive whether a person is watching, so that progress may redraw its line
 */
public record Terminal(InputStream in, Writer out, PrintWriter err, boolean interactive) {
  private static final String CLEAR_LINE = "\r\033[K";

  /** A line that wrapped could not be cleared. */
  private static final String STOP_WRAPPING = "\033[?7l";

  private static final String WRAP = "\033[?7h";

  private static final int BAR_WIDTH = 24;

  public Terminal reading(InputStream other) {
    return new Terminal(other, out, err, interactive);
  }

  /** Prints a line of results. */
  public void result(String line) throws IOException {
    out.write(Escapes.oneLine(line) + "\n");
    out.flush();
  }

  /** Prints a line that is not a result. */
  public void note(String line) {
    err.println((interactive ? CLEAR_LINE : "") + Escapes.oneLine(line));
    err.flush();
  }

  /** Shows a line that the next note replaces. A log gets none of these. */
  public void progress(String line) {
    if (interactive) {
      err.print(CLEAR_LINE + STOP_WRAPPING + Escapes.oneLine(line) + WRAP);
      err.flush();
    }
  }

  /** Like {@link #progress(String)}, after a bar that shows {@code share}, from 0 to 1. */
  public void progress(double share, String line) {
    progress(Bars.withPercent(share, BAR_WIDTH) + "  " + line);
  }

  /** Asks a question; only "y" or "yes" agrees. */
  public boolean confirm(String question) throws IOException {
    note(question + " [y/N]");
    StringBuilder answer = new StringBuilder();
    for (int next; (next = in.read()) >= 0 && next != '\n'; ) {
      answer.append((char) next);
    }
    return answer.toString().strip().matches("(?i)y|yes");
  }
}
