package dev.sidekey.cli.shell;

import dev.sidekey.cli.output.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntBiFunction;
import org.jline.reader.Parser;
import org.jline.reader.SyntaxError;
import org.jline.reader.impl.DefaultParser;

/**
 * Divides a line into words, with quotes as in other shells, and runs them as a command.
 *
 * @param commands runs one on the given streams, and returns its exit status
 */
public record Shell(ToIntBiFunction<Terminal, List<String>> commands) {
  static final List<String> OWN_WORDS = List.of("help", "exit", "quit");

  /** What a line has led to. */
  enum Outcome {
    DONE,
    FAILED,
    EXIT
  }

  static Parser parser() {
    return new DefaultParser().eofOnUnclosedQuote(true);
  }

  Outcome run(String line, Terminal terminal) {
    if (line.isBlank() || line.strip().startsWith("#")) {
      return Outcome.DONE;
    }
    List<String> words;
    try {
      String text = line.strip();
      words = new ArrayList<>(parser().parse(text, 0, Parser.ParseContext.ACCEPT_LINE).words());
    } catch (SyntaxError e) {
      terminal.note("sidekey: a quote is never closed");
      return Outcome.FAILED;
    }
    // So that an example can be pasted whole.
    if (words.size() > 1 && words.getFirst().matches("(.*/)?sidekey")) {
      words.removeFirst();
    }
    switch (words.isEmpty() ? "help" : words.getFirst()) {
      case "exit", "quit" -> {
        return Outcome.EXIT;
      }
      case "help" -> {
        words.remove("help");
        words.add("--help");
      }
      default -> {}
    }
    return commands.applyAsInt(terminal, words) == 0 ? Outcome.DONE : Outcome.FAILED;
  }
}
