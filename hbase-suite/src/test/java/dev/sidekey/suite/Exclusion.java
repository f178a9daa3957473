package dev.sidekey.suite;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One line of exclusions.txt. */
record Exclusion(SuiteClass suiteClass, String methodName) {
  private static final Pattern LINE =
      Pattern.compile("(\\w+)#(\\w+) +(baseline|sees _i|limitation): \\S.*");

  static List<String> readMethodNames(SuiteClass suiteClass) {
    return ListResource.readLines("exclusions.txt").stream()
        .map(Exclusion::parseLine)
        .filter(exclusion -> exclusion.suiteClass.equals(suiteClass))
        .map(Exclusion::methodName)
        .toList();
  }

  private static Exclusion parseLine(String line) {
    Matcher fields = LINE.matcher(line);
    if (!fields.matches()) {
      throw new IllegalArgumentException("Malformed line in exclusions.txt: " + line);
    }
    return new Exclusion(SuiteClass.findBySimpleName(fields.group(1)), fields.group(2));
  }
}
