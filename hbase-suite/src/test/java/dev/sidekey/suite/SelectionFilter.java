package dev.sidekey.suite;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;

/** Removes the excluded methods of a class, and whatever else its selection omits. */
final class SelectionFilter implements PostDiscoveryFilter {
  private final Selection selection;
  private final List<String> excludedMethods;
  private final Set<String> discoveredMethods = new HashSet<>();
  private final Set<TestDescriptor> selectedParameterizations = new HashSet<>();
  private int excludedCount;

  SelectionFilter(Selection selection) {
    this.selection = selection;
    this.excludedMethods = Exclusion.readMethodNames(selection.suiteClass());
  }

  @Override
  public FilterResult apply(TestDescriptor descriptor) {
    if (!(descriptor.getSource().orElse(null) instanceof MethodSource method)) {
      // JUnit visits a class before it removes any child, so the indexes are still the original.
      Integer index = selection.suiteClass().parameterIndex();
      if (index != null && descriptor.getParent().filter(TestDescriptor::isRoot).isPresent()) {
        selectedParameterizations.add(List.copyOf(descriptor.getChildren()).get(index));
      }
      return FilterResult.includedIf(true);
    }
    String name = method.getMethodName();
    discoveredMethods.add(name);
    if (selection.suiteClass().parameterIndex() != null
        && !selectedParameterizations.contains(descriptor.getParent().orElseThrow())) {
      return FilterResult.includedIf(false);
    }
    if (selection.methodName() != null) {
      return FilterResult.includedIf(name.equals(selection.methodName()));
    }
    boolean isExcluded = excludedMethods.contains(name);
    excludedCount += isExcluded ? 1 : 0;
    return FilterResult.includedIf(!isExcluded);
  }

  int getExcludedCount() {
    return excludedCount;
  }

  /** Returns the excluded method names that discovery did not find in the class. */
  List<String> findUnmatchedExclusions() {
    return excludedMethods.stream().filter(name -> !discoveredMethods.contains(name)).toList();
  }
}
