package dev.sidekey.suite;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The table of counts by area that ends a run. */
final class Summary {
  private static final String ROW = "%-14s %8s %7s %7s %8s %9s %7s %16s %17s%n";

  private final Map<String, List<ClassResult>> resultsByArea = new LinkedHashMap<>();

  void addResult(String area, ClassResult result) {
    resultsByArea.computeIfAbsent(area, key -> new ArrayList<>()).add(result);
  }

  String formatTable() {
    var table =
        new StringBuilder(
            ROW.formatted(
                "area",
                "classes",
                "passed",
                "failed",
                "skipped",
                "excluded",
                "tables",
                "entries written",
                "entries verified"));
    resultsByArea.forEach((area, results) -> table.append(formatRow(area, results)));
    return table
        .append(formatRow("total", resultsByArea.values().stream().flatMap(List::stream).toList()))
        .toString();
  }

  private static String formatRow(String label, List<ClassResult> results) {
    return ROW.formatted(
        label,
        results.size(),
        sumCounts(results, ClassResult::passedCount),
        sumCounts(results, result -> result.failures().size()),
        sumCounts(results, ClassResult::skippedCount),
        sumCounts(results, ClassResult::excludedCount),
        sumCounts(results, ClassResult::attachedTableCount),
        sumCounts(results, ClassResult::writtenEntryCount),
        sumCounts(results, ClassResult::verifiedEntryCount));
  }

  private static long sumCounts(List<ClassResult> results, ToLongFunction<ClassResult> count) {
    return results.stream().mapToLong(count).sum();
  }
}
