package dev.sidekey.it.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A block of Java in a Markdown page, and the line on which its code starts. */
record Example(Path page, long line, String code) {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```java *\\n(.*?)^ *```");

  static List<Example> inManual(Path root) throws IOException {
    List<Path> pages = new ArrayList<>(List.of(root.resolve("README.md")));
    try (var docs = Files.list(root.resolve("docs"))) {
      docs.filter(file -> file.toString().endsWith(".md")).sorted().forEach(pages::add);
    }
    List<Example> examples = new ArrayList<>();
    for (Path page : pages) {
      String text = Files.readString(page);
      BLOCK
          .matcher(text)
          .results()
          .map(block ->
              new Example(
                  root.relativize(page),
                  text.substring(0, block.start(1)).lines().count() + 1,
                  block.group(1).stripIndent()))
          .forEach(examples::add);
    }
    return examples;
  }

  @Override
  public String toString() {
    return page + ":" + line;
  }
}
