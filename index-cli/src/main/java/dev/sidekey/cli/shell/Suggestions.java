package dev.sidekey.cli.shell;

import dev.sidekey.cli.cluster.Session;
import dev.sidekey.cli.output.Escapes;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Completes a word by what the command's help calls it: TABLE, COLUMN, CONDITION and so on. */
public record Suggestions(CommandSpec root, Session session) implements Completer {
  private static final Pattern BARE_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");
  private static final Pattern LAST_NAME = Pattern.compile("[\\p{L}\\p{N}_]*$");

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    String word = line.word().substring(0, line.wordCursor());
    try {
      candidates(line.words().subList(0, line.wordIndex()), word)
          // Names come from other people, and must not command the terminal.
          .filter(candidate -> Escapes.isHarmless(candidate.value()))
          .forEach(candidates::add);
    } catch (IOException | IllegalArgumentException noSuchTable) {
      // Running the command says what is wrong.
    }
  }

  private Stream<Candidate> candidates(List<String> before, String word) throws IOException {
    CommandSpec command = root;
    List<String> positional = new ArrayList<>();
    ArgSpec awaited = null;
    for (String earlier : before) {
      CommandLine inner = command.subcommands().get(earlier);
      OptionSpec option = command.optionsMap().get(earlier);
      if (awaited != null) {
        awaited = null;
      } else if (inner != null) {
        command = inner.getCommandSpec();
      } else if (option != null) {
        awaited = option.arity().max() > 0 ? option : null;
      } else if (command.subcommands().isEmpty() && !earlier.startsWith("--")) {
        positional.add(earlier);
      }
    }
    if (awaited == null && word.startsWith("-")) {
      return words(command.optionsMap().keySet().stream());
    }
    if (!command.subcommands().isEmpty()) {
      return words(
          Stream.concat(
              command.subcommands().keySet().stream(),
              before.isEmpty() ? Shell.OWN_WORDS.stream() : Stream.empty()));
    }
    ArgSpec argument = awaited == null ? parameter(command, positional.size()) : awaited;
    return argument == null ? Stream.empty() : values(argument, positional, word);
  }

  private static @Nullable ArgSpec parameter(CommandSpec command, int position) {
    return command.positionalParameters().stream()
        .filter(parameter -> parameter.index().contains(position))
        .findFirst()
        .orElse(null);
  }

  private Stream<Candidate> values(ArgSpec argument, List<String> positional, String word)
      throws IOException {
    if (argument.type().isEnum()) {
      return words(
          Stream.of(argument.type().getEnumConstants())
              .map(constant -> constant.toString().toLowerCase(Locale.ROOT)));
    }
    if (argument.paramLabel().equals("TABLE")) {
      return words(
          Stream.of(session.promptly(() -> session.admin().listTableNames()))
              .map(TableName::getNameAsString));
    }
    if (positional.isEmpty()) {
      return Stream.empty();
    }
    TableName table = TableName.valueOf(positional.getFirst());
    return switch (argument.paramLabel()) {
      case "FILE" -> files(word);
      case "NAME" ->
          argument.isPositional() || ((OptionSpec) argument).longestName().contains("index")
              ? words(
                  session.promptly(() -> session.sidekey().indexes(table)).stream()
                      .map(Index::name))
              : Stream.empty();
      case "COLUMN" -> words(columns(table));
      case "COLUMNS" -> endings(word.substring(0, word.lastIndexOf(',') + 1), columns(table));
      case "CONDITION" -> {
        Matcher last = LAST_NAME.matcher(word);
        yield endings(
            last.find() ? word.substring(0, last.start()) : word,
            columns(table).map(Suggestions::inCondition));
      }
      default -> Stream.empty();
    };
  }

  private Stream<String> columns(TableName table) throws IOException {
    return session.promptly(() -> session.sidekey().columns(table)).stream()
        .map(Column::qualifier)
        .distinct();
  }

  private static String inCondition(String name) {
    return BARE_NAME.matcher(name).matches() ? name : '"' + name.replace("\"", "\"\"") + '"';
  }

  private static Stream<Candidate> files(String word) {
    String folder = word.substring(0, word.lastIndexOf('/') + 1);
    File[] files = new File(folder.isEmpty() ? "." : folder).listFiles();
    return Stream.of(files == null ? new File[0] : files)
        .map(file -> part(folder, file.getName() + (file.isDirectory() ? "/" : ""), file.isFile()));
  }

  private static Stream<Candidate> words(Stream<String> words) {
    return words.map(Candidate::new);
  }

  /** The word goes on after these. */
  private static Stream<Candidate> endings(String start, Stream<String> endings) {
    return endings.map(ending -> part(start, ending, false));
  }

  private static Candidate part(String start, String ending, boolean endsWord) {
    return new Candidate(start + ending, ending, null, null, null, null, endsWord);
  }
}
