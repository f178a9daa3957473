package dev.sidekey.cli.input;

import static dev.sidekey.cli.input.BadFileException.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/** JSON objects, one after another. Each member is a column; a nested value stays JSON text. */
final class JsonLinesFile implements RowFile {
  private static final Pattern NAME = Pattern.compile("(?is).*\\.(jsonl?|ndjson)");
  private static final Pattern START = Pattern.compile("\\s*(\\[\\s*)?\\{\\s*\"");
  private static final int START_LENGTH = 256;

  /** Each name is kept in memory, and in the table's descriptor. */
  private static final int MOST_COLUMNS = 2000;

  /** More than HBase takes in a cell. */
  private static final int LONGEST_VALUE = 16 << 20;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(LONGEST_VALUE).build())
          .build();

  private final Source source;
  private final Dialect dialect;
  private final List<String> names = new ArrayList<>();
  private final Map<String, Integer> positions = new HashMap<>();

  static boolean resembles(Source source) throws IOException {
    char[] start = new char[START_LENGTH];
    try {
      int length = Math.max(0, source.text().read(start));
      return NAME.matcher(source.name()).matches()
          || START.matcher(new String(start, 0, length)).lookingAt();
    } catch (CharacterCodingException e) {
      throw source.undecodable();
    }
  }

  JsonLinesFile(Source source, Dialect dialect) throws IOException {
    this.source = source;
    this.dialect = dialect;
    if (dialect.separator() != null || !dialect.hasQuotes() || dialect.footerRows() != null) {
      throw new IllegalArgumentException(
          "--separator, --no-quotes and --footer-rows do not apply to JSON Lines");
    }
    read(1, _ -> {});
    if (names.isEmpty()) {
      throw new BadFileException(source.name(), "it is empty, or starts with an empty object");
    }
  }

  @Override
  public Source source() {
    return source;
  }

  @Override
  public List<String> names() {
    return Collections.unmodifiableList(names);
  }

  @Override
  public boolean isJson() {
    return true;
  }

  @Override
  public void forEach(IOConsumer<Row> consumer) throws IOException {
    read(Long.MAX_VALUE, consumer);
  }

  private void read(long mostRows, IOConsumer<Row> consumer) throws IOException {
    BufferedReader text = source.text();
    long unfinished = 0;
    try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), text)) {
      for (int skipped = 0; skipped < dialect.skipLines(); skipped++) {
        text.readLine();
      }
      try {
        for (long rows = 0; rows < mostRows && json.nextToken() != null; rows++) {
          unfinished = lineOf(json);
          consumer.accept(row(json, unfinished));
          unfinished = 0;
        }
      } catch (JacksonIOException e) {
        throw e.getCause();
      } catch (JacksonException e) {
        throw new BadFileException(
            source.place(unfinished > 0 ? unfinished : lineOf(json)),
            "this cannot be read as JSON: "
                + e.getOriginalMessage().replaceAll(" \\(code [^)]*\\)|(?s)(: | \\(start).*", ""));
      }
    } catch (CharacterCodingException e) {
      throw source.undecodable();
    }
  }

  private long lineOf(JsonParser json) {
    return (long) dialect.skipLines() + json.currentTokenLocation().getLineNr();
  }

  private Row row(JsonParser json, long line) throws IOException {
    if (json.currentToken() != JsonToken.START_OBJECT) {
      throw new BadFileException(
          source.place(line),
          json.currentToken() == JsonToken.START_ARRAY
              ? "this is an array, but JSON Lines has one object on each line; jq -c '.[]' converts it"
              : "each line must hold an object, not " + quote(json.getString()));
    }
    @Nullable String[] fields = new String[names.size()];
    BitSet strings = new BitSet();
    BitSet met = new BitSet();
    for (String name; (name = json.nextName()) != null; ) {
      int position = positionOf(name, line);
      if (met.get(position)) {
        throw new BadFileException(source.place(line, name), "the object has this name twice");
      }
      met.set(position);
      fields = position < fields.length ? fields : Arrays.copyOf(fields, position + 1);
      JsonToken token = json.nextToken();
      String field = token.isStructStart() ? nested(json, line, name) : json.getString();
      if (token != JsonToken.VALUE_NULL && !dialect.missing().contains(field)) {
        fields[position] = wholeCharacters(field, line, name);
        strings.set(position, token == JsonToken.VALUE_STRING);
      }
    }
    return new Row(line, fields, strings);
  }

  private int positionOf(String name, long line) throws BadFileException {
    Integer known = positions.get(name);
    if (known != null) {
      return known;
    }
    if (name.isEmpty() || names.size() == MOST_COLUMNS) {
      throw new BadFileException(
          source.place(line, quote(name)),
          name.isEmpty()
              ? "a column needs a name"
              : "a file may have " + MOST_COLUMNS + " columns; nest names that vary in an object");
    }
    positions.put(wholeCharacters(name, line, name), names.size());
    names.add(name);
    return names.size() - 1;
  }

  /** Numbers are copied as they are written, where Jackson would round them to doubles. */
  private String nested(JsonParser json, long line, String name) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator copy = JSON.createGenerator(ObjectWriteContext.empty(), text)) {
      for (JsonToken token = json.currentToken(); ; token = json.nextToken()) {
        if (token.isNumeric()) {
          copy.writeNumber(json.getString());
        } else {
          copy.copyCurrentEvent(json);
        }
        if (copy.streamWriteContext().inRoot()) {
          break;
        }
        if (text.getBuffer().length() > LONGEST_VALUE) {
          throw new BadFileException(source.place(line, name), "the value is too large for HBase");
        }
      }
    }
    return text.toString();
  }

  /** JSON can spell half of a surrogate pair, which UTF-8 would store as a question mark. */
  private String wholeCharacters(String text, long line, String name) throws BadFileException {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        if (UTF_8.newEncoder().canEncode(text)) {
          break;
        }
        throw new BadFileException(
            source.place(line, name), "a \\u escape gives only half of a character");
      }
    }
    return text;
  }
}
