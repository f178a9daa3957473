package dev.sidekey.cli.input;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.FieldModifier;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** One pass over the records of a CSV file that are not blank. */
final class Lines {
  /** How Excel is told the separator. */
  private static final Pattern SEP_LINE =
      Pattern.compile("(?i)\"?sep=([^\\r\\n\"])\"?(\\r\\n?|\\n)");

  private static final int LONGEST_SEP_LINE = 9;
  private static final char NO_QUOTE = '\uFFFF';

  /** A record, and the line that it starts on. */
  record Line(long number, List<String> fields) {}

  private final Source source;
  private final Iterator<CsvRecord> records;
  private long linesAbove;

  private static final class Trimmer implements FieldModifier {
    @Override
    public String modify(long line, int position, boolean quoted, String field) {
      return quoted ? field : field.strip();
    }
  }

  /** {@code separator} applies unless the user or the file names one. */
  Lines(Source source, Dialect dialect, char separator) throws IOException {
    this.source = source;
    BufferedReader text = source.text();
    char declared;
    try {
      declared = readPreamble(text, dialect.skipLines(), separator);
    } catch (CharacterCodingException e) {
      throw source.undecodable();
    }
    records =
        CsvReader.builder()
            .fieldSeparator(dialect.separator() == null ? declared : dialect.separator())
            .quoteCharacter(dialect.hasQuotes() ? '"' : NO_QUOTE)
            .trimWhitespacesAroundQuotes(true)
            .allowUnclosedQuote(false)
            // CsvFile names the column at fault.
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .build(CsvRecordHandler.of(handler -> handler.fieldModifier(new Trimmer())), text)
            .iterator();
  }

  @Nullable Line next() throws IOException {
    try {
      while (records.hasNext()) {
        CsvRecord record = records.next();
        List<String> fields = record.getFields();
        for (int i = 0; i < fields.size(); i++) {
          if (!fields.get(i).isBlank()) {
            return new Line(linesAbove + record.getStartingLineNumber(), fields);
          }
        }
      }
      return null;
    } catch (UncheckedIOException e) {
      throw e.getCause() instanceof CharacterCodingException
          ? source.undecodable()
          : new IOException(source.name() + ": " + e.getCause(), e);
    } catch (CsvParseException e) {
      throw malformed(e);
    }
  }

  /** The parser gives its line and its reason only in words. */
  private BadFileException malformed(CsvParseException failure) {
    Matcher line = Pattern.compile("line (\\d+)").matcher(String.valueOf(failure.getMessage()));
    String reason = ExceptionUtils.getRootCauseMessage(failure);
    return new BadFileException(
        source.place(linesAbove + (line.find() ? Long.parseLong(line.group(1)) : 1)),
        reason.contains(" max")
            ? "this row is too large to read; is a quote not closed?"
            : "a quoted field is not closed, or has text after its closing quote; if quotes are plain text here, give --no-quotes");
  }

  /** Reads past what stands above the header, and returns the separator that then applies. */
  private char readPreamble(BufferedReader text, int skipLines, char otherwise) throws IOException {
    char[] start = new char[LONGEST_SEP_LINE];
    text.mark(start.length);
    Matcher declaration = SEP_LINE.matcher(new String(start, 0, Math.max(0, text.read(start))));
    text.reset();
    boolean declared = declaration.lookingAt();
    int toSkip = Math.max(skipLines, declared ? 1 : 0);
    while (linesAbove < toSkip && text.readLine() != null) {
      linesAbove++;
    }
    return declared ? declaration.group(1).charAt(0) : otherwise;
  }
}
