package dev.sidekey.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidekey.cli.input.Dialect;
import dev.sidekey.cli.input.RowFile;
import dev.sidekey.cli.types.DateSpelling;
import dev.sidekey.cli.types.DecimalMark;
import dev.sidekey.cli.types.Notation;
import java.nio.charset.Charset;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a file cannot say about itself. */
final class FileOptions {
  private static final int MOST_FOOTER_ROWS = 1000;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "csv, tsv or jsonl. Default: what the file looks like.")
  RowFile.@Nullable Format format;

  @Option(
      names = "--separator",
      paramLabel = "CHAR",
      description = "Default: whichever of , ; | and tab divides the header.")
  @Nullable String separator;

  @Option(names = "--no-quotes", description = "Read \" as a character like any other.")
  boolean noQuotes;

  @Option(
      names = "--skip-lines",
      paramLabel = "N",
      description = "Lines above the header, such as a title.")
  int skipLines;

  @Option(
      names = "--footer-rows",
      paramLabel = "N",
      description = "Rows at the end to leave out, such as totals.")
  @Nullable Integer footerRows;

  @Option(names = "--encoding", paramLabel = "NAME", description = "Default: UTF-8")
  Charset encoding = UTF_8;

  @Option(
      names = "--missing",
      paramLabel = "TEXT",
      description = "Read this, such as n/a, as a missing value.")
  Set<String> missing = new HashSet<>();

  @Option(
      names = "--decimal-mark",
      paramLabel = "MARK",
      description = "point for 1,234.5 or comma for 1.234,5")
  DecimalMark mark = DecimalMark.PLAIN;

  @Option(names = "--date-format", paramLabel = "PATTERN", description = "Such as d/M/yyyy")
  @Nullable DateSpelling dates;

  Dialect dialect() {
    String character = "tab".equals(separator) || "\\t".equals(separator) ? "\t" : separator;
    Subcommand.require(
        character == null || (character.length() == 1 && !"\"\r\n".contains(character)),
        "--separator takes tab, or one character that is no quote or line end");
    Subcommand.require(skipLines >= 0, "--skip-lines cannot be negative");
    Subcommand.require(
        footerRows == null || (footerRows >= 0 && footerRows <= MOST_FOOTER_ROWS),
        "--footer-rows must be from 0 to " + MOST_FOOTER_ROWS);
    return new Dialect(
        format,
        character == null ? null : character.charAt(0),
        !noQuotes,
        skipLines,
        footerRows,
        Set.copyOf(missing));
  }

  Notation notation() {
    return new Notation(mark, dates);
  }
}
