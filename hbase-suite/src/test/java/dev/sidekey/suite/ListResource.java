package dev.sidekey.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** A classpath resource with one item per line. */
final class ListResource {
  private ListResource() {}

  /** Returns the lines of resource {@code name}, without comments and blank lines. */
  static List<String> readLines(String name) {
    try (InputStream input = ListResource.class.getResourceAsStream("/" + name)) {
      return new String(requireNonNull(input, name).readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
