package dev.sidekey.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds scalars in a cell that holds JSON. */
final class JsonFields {
  private JsonFields() {}

  /** The parsed cell, or null if it is not valid JSON. */
  static @Nullable JsonElement parse(byte[] cell) {
    try (JsonReader reader = new JsonReader(new StringReader(new String(cell, UTF_8)))) {
      reader.setStrictness(Strictness.STRICT);
      // Peeking throws for an empty cell, which parseReader would take for null.
      var unused = reader.peek();
      JsonElement document = JsonParser.parseReader(reader);
      return reader.peek() == JsonToken.END_DOCUMENT ? document : null;
    } catch (IOException | JsonParseException malformed) {
      return null;
    }
  }

  /** The text of the scalar at {@code path}, or of each scalar in the array there; null if none. */
  static @Nullable List<String> scalars(byte[] cell, List<String> path, boolean elements) {
    JsonElement found = parse(cell);
    for (String step : path) {
      found = found != null && found.isJsonObject() ? found.getAsJsonObject().get(step) : null;
    }
    if (found == null || !(elements ? found.isJsonArray() : found.isJsonPrimitive())) {
      return null;
    }
    List<JsonElement> values = elements ? found.getAsJsonArray().asList() : List.of(found);
    return values.stream()
        .filter(JsonElement::isJsonPrimitive)
        .map(JsonElement::getAsString)
        .toList();
  }
}
