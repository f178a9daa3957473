package dev.sidekey.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** HBase's test classes pass on indexed tables, and each of them really writes index entries. */
class HBaseSuiteTest {
  private static final boolean WITH_SIDEKEY =
      Boolean.parseBoolean(System.getProperty("suite.sidekey", "true"));
  private static final Summary SUMMARY = new Summary();

  @BeforeAll
  static void requireJava17() {
    assertThat(Runtime.version().feature()).as("the Java version in JAVA17_HOME").isEqualTo(17);
  }

  static List<Selection> listSelections() {
    return Selection.parseList(System.getProperty("suite.only", ""));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("listSelections")
  void classPasses(Selection selection) throws Exception {
    var jvm = new ForkedJvm(selection, WITH_SIDEKEY);
    long startNanos = System.nanoTime();

    ClassResult result = jvm.runTests();

    SUMMARY.addResult(selection.suiteClass().area(), result);
    System.out.printf(
        "%s: %d passed, %d failed, %d entries written, %d s%n",
        selection,
        result.passedCount(),
        result.failures().size(),
        result.writtenEntryCount(),
        (System.nanoTime() - startNanos) / 1_000_000_000);
    assertThat(result.failures()).as("failures in %s", jvm.getLogFile()).isEmpty();
    assertThat(result.passedCount()).as("passed tests of %s", selection).isPositive();
    if (!WITH_SIDEKEY) {
      assertThat(result.writtenEntryCount()).as("entries written by %s", selection).isZero();
    } else if (selection.methodName() == null) {
      // A single method need not write to an indexed column.
      assertThat(result.attachedTableCount()).as("tables attached in %s", selection).isPositive();
      assertThat(result.writtenEntryCount()).as("entries written by %s", selection).isPositive();
    }
  }

  @AfterAll
  static void printSummary() {
    System.out.print(SUMMARY.formatTable());
  }
}
