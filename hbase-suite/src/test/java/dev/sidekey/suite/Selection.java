package dev.sidekey.suite;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one forked JVM runs.
 *
 * @param methodName the only method to run, or null to run all that are not excluded
 */
record Selection(SuiteClass suiteClass, @Nullable String methodName) {
  /** Expands a comma-separated list of areas, classes and methods. An empty one selects all. */
  static List<Selection> parseList(String list) {
    return Stream.of(list.split(",", -1)).flatMap(Selection::expandItem).toList();
  }

  /** Parses {@code Class} or {@code Class#method}, the format of {@link #toString}. */
  static Selection parse(String text) {
    String[] names = text.split("#", 2);
    return new Selection(SuiteClass.findBySimpleName(names[0]), names.length > 1 ? names[1] : null);
  }

  private static Stream<Selection> expandItem(String item) {
    List<Selection> area =
        SuiteClass.readAll().stream()
            .filter(suiteClass -> item.isEmpty() || suiteClass.area().equals(item))
            .map(suiteClass -> new Selection(suiteClass, null))
            .toList();
    return area.isEmpty() ? Stream.of(parse(item)) : area.stream();
  }

  @Override
  public String toString() {
    return suiteClass.simpleName() + (methodName == null ? "" : "#" + methodName);
  }
}
