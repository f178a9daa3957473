package dev.sidekey.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidekey.cli.output.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;

/** The shell without a person: a command on each line of standard input. */
public final class Script {
  private Script() {}

  /** Stops at the first command that fails, and says whether none did. */
  public static boolean run(Shell shell, Terminal terminal) throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(terminal.in(), UTF_8));
    // A question must not take the next command for its answer.
    Terminal withoutInput = terminal.reading(InputStream.nullInputStream());
    Shell.Outcome outcome = Shell.Outcome.DONE;
    long number = 0;
    for (String line; outcome == Shell.Outcome.DONE && (line = lines.readLine()) != null; ) {
      number++;
      outcome = shell.run(line, withoutInput);
    }
    if (outcome == Shell.Outcome.FAILED) {
      terminal.note("Stopped at line " + number);
    }
    return outcome != Shell.Outcome.FAILED;
  }
}
