package dev.sidekey.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidekey.cli.output.Terminal;
import java.io.Console;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jline.reader.Completer;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal.Signal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** The shell for a person: editing, history and completion. */
public record Prompt(Shell shell, Terminal terminal) {
  /** Whether both standard input and standard output are a terminal. */
  @SuppressWarnings("SystemConsoleNull") // from Java 25 on it is null again without a terminal
  public static boolean isPossible() {
    Console console = System.console();
    return console != null && console.isTerminal();
  }

  public void run(Completer completer, Path history) throws IOException {
    try (var screen = TerminalBuilder.builder().system(true).encoding(UTF_8).build()) {
      LineReader lines =
          LineReaderBuilder.builder()
              .terminal(screen)
              .parser(Shell.parser())
              .completer(completer)
              .variable(LineReader.HISTORY_FILE, privateFile(history))
              .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
              // In a condition, ! does not refer to the history.
              .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
              .option(LineReader.Option.CASE_INSENSITIVE, true)
              .option(LineReader.Option.INSERT_TAB, false)
              .build();
      Thread running = Thread.currentThread();
      screen.handle(Signal.INT, _ -> running.interrupt());
      terminal.note("Tab completes, help lists the commands, and exit or Ctrl-D leaves.");
      Terminal streams = terminal.reading(screen.input());
      while (step(lines, streams) != Shell.Outcome.EXIT) {
        Thread.interrupted(); // Ctrl-C ends only the command.
      }
    }
  }

  private Shell.Outcome step(LineReader lines, Terminal streams) {
    try {
      return shell.run(lines.readLine("sidekey> "), streams);
    } catch (UserInterruptException e) {
      return Shell.Outcome.DONE;
    } catch (EndOfFileException e) {
      return Shell.Outcome.EXIT;
    }
  }

  /** Conditions hold users' data. */
  private @Nullable Path privateFile(Path file) {
    try {
      return Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    } catch (FileAlreadyExistsException e) {
      return file;
    } catch (IOException e) {
      terminal.note("The history is not kept, since " + file + " cannot be written");
      return null;
    }
  }
}
