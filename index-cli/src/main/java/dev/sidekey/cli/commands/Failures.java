package dev.sidekey.cli.commands;

import dev.sidekey.cli.cluster.KnownColumns;
import dev.sidekey.cli.output.Terminal;
import java.io.FileOutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.NamespaceNotFoundException;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever went wrong into a line or two, and an exit status. */
final class Failures {
  private static final String PREFIX = "sidekey: ";

  private Failures() {}

  static int wrongCall(Terminal terminal, ParameterException mistake) {
    // With no command at all, the user is asking what there is.
    if (messageOf(mistake).equals("Missing required subcommand")) {
      mistake.getCommandLine().usage(terminal.err());
      return ExitCode.USAGE;
    }
    terminal.note(PREFIX + messageOf(mistake).replaceFirst("^Error: ", ""));
    List<String> similar =
        mistake instanceof UnmatchedArgumentException unknown
            ? unknown.getSuggestions()
            : List.of();
    terminal.note(
        (similar.isEmpty() ? "" : "Did you mean " + similar.getFirst() + "? ")
            + (isSplitCondition(mistake) ? "A condition goes in \"double quotes\". " : "")
            + "See: "
            + mistake.getCommandLine().getCommandSpec().qualifiedName()
            + " --help");
    return ExitCode.USAGE;
  }

  private static boolean isSplitCondition(ParameterException mistake) {
    return mistake instanceof UnmatchedArgumentException unknown
        && !unknown.isUnknownOption()
        && mistake.getCommandLine().getCommand() instanceof QueryCommand;
  }

  static int report(Terminal terminal, Exception failure, boolean verbose) {
    // The reader has all that it wants, as with `| head`.
    if ("Broken pipe".equals(failure.getMessage())
        && Stream.of(failure.getStackTrace())
            .anyMatch(frame -> frame.getClassName().equals(FileOutputStream.class.getName()))) {
      return ExitCode.OK;
    }
    if (verbose) {
      failure.printStackTrace(terminal.err());
    }
    terminal.note(
        PREFIX + (Thread.currentThread().isInterrupted() ? "interrupted" : describe(failure)));
    if (failure instanceof KnownColumns.BadCondition condition) {
      terminal.note("  " + condition.excerpt());
    }
    return failure instanceof IllegalArgumentException ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }

  private static String describe(Throwable failure) {
    // An exception that crossed the network names its class before its message.
    String message = messageOf(failure).replaceFirst("^([a-z.]+\\.\\w+Exception: )+", "");
    return switch (failure) {
      case UncheckedIOException wrapper when wrapper.getCause() != null ->
          describe(wrapper.getCause());
      case TableNotFoundException _ ->
          "There is no table " + message + "; sidekey status lists the tables";
      case TableExistsException _ -> "Table " + message + " already exists";
      case TableNotEnabledException _ -> "The table is not enabled: " + message;
      case NamespaceNotFoundException _ -> "There is no namespace " + message;
      case AccessDeniedException _ -> message + ": permission denied";
      case NoSuchFileException _ -> message + ": no such file or directory";
      case FileAlreadyExistsException _ -> message + " is not a directory";
      default -> message;
    };
  }

  /** Without the stack trace that HBase adds to the message of a server's exception. */
  private static String messageOf(Throwable failure) {
    String message = failure.getMessage();
    return message == null || message.isBlank()
        ? failure + " (--verbose shows more)"
        : message.replaceFirst("(?s)\\R(\\tat |\\d{4}-\\d\\d-\\d\\dT).*", "").strip();
  }
}
