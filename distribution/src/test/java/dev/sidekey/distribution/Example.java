package dev.sidekey.distribution;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A command in the manual: a line of an {@code sh} block, or of a {@code console} block after "$ ".
 *
 * @param shown the lines of output that follow it; the real output may have more
 */
record Example(String command, List<String> shown) {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(sh|console)\\n(.*?)^```");
  private static final Pattern HERE_DOCUMENT = Pattern.compile("(?s).*<<'END'(?!.*\\nEND$).*");

  static List<Example> in(Path page) throws IOException {
    List<Example> examples = new ArrayList<>();
    for (var block : BLOCK.matcher(Files.readString(page)).results().toList()) {
      for (String line : block.group(2).lines().filter(text -> !text.isBlank()).toList()) {
        if (!examples.isEmpty() && HERE_DOCUMENT.matcher(examples.getLast().command).matches()) {
          examples.add(new Example(examples.removeLast().command + "\n" + line, new ArrayList<>()));
        } else if (block.group(1).equals("sh") || line.startsWith("$ ")) {
          examples.add(new Example(line.replaceFirst("^\\$ ", ""), new ArrayList<>()));
        } else {
          examples.getLast().shown.add(line);
        }
      }
    }
    return examples;
  }

  /** Without times, sizes and ports, which differ from run to run, or the widths that they set. */
  static String comparable(String line) {
    return line.replaceAll("([█-▏·]+ +)?[\\d.,]+ [kM]?B\\b", "SIZE")
        .replaceAll("[\\d.,]+( ms| s|x)\\b", "TIME")
        .replaceAll("127\\.0\\.0\\.1\\S*", "SERVER")
        .replaceAll("([- ])\\1+", "$1")
        .strip();
  }
}
