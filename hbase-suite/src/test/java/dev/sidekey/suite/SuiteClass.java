package dev.sidekey.suite;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One line of classes.txt.
 *
 * @param parameterIndex the only parameterization to run, or null to run all
 * @param qualifiers the qualifiers to index in each family
 */
record SuiteClass(
    String area, String className, @Nullable Integer parameterIndex, List<String> qualifiers) {
  private static final Pattern LINE = Pattern.compile("(\\S+) +([\\w.]+)(?:\\[(\\d+)])?( .*)?");
  private static final Pattern WORD = Pattern.compile("\\S+");

  static List<SuiteClass> readAll() {
    return ListResource.readLines("classes.txt").stream().map(SuiteClass::parseLine).toList();
  }

  static SuiteClass findBySimpleName(String simpleName) {
    return readAll().stream()
        .filter(suiteClass -> suiteClass.simpleName().equals(simpleName))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("classes.txt does not list " + simpleName));
  }

  String simpleName() {
    return className.substring(className.lastIndexOf('.') + 1);
  }

  private static SuiteClass parseLine(String line) {
    Matcher fields = LINE.matcher(line);
    if (!fields.matches()) {
      throw new IllegalArgumentException("Malformed line in classes.txt: " + line);
    }
    return new SuiteClass(
        fields.group(1),
        "org.apache.hadoop.hbase." + fields.group(2),
        fields.group(3) == null ? null : Integer.valueOf(fields.group(3)),
        fields.group(4) == null
            ? List.of()
            : WORD.matcher(fields.group(4)).results().map(word -> word.group()).toList());
  }
}
