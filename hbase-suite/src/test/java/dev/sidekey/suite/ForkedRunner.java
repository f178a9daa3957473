package dev.sidekey.suite;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The main class of a forked JVM. It writes a {@link ClassResult} to its working directory. */
final class ForkedRunner {
  static final String SELECTION_PROPERTY = "suite.selection";
  private static final Logger LOG = LoggerFactory.getLogger(ForkedRunner.class);

  private ForkedRunner() {}

  public static void main(String[] args) {
    int exitCode = 1;
    try {
      runSelection();
      exitCode = 0;
    } catch (IOException | ExecutionException | InterruptedException | RuntimeException e) {
      LOG.error("Cannot run {}", getSelection(), e);
    } finally {
      // A failed test can leave non-daemon threads, and shutdown hooks that wait for them.
      Runtime.getRuntime().halt(exitCode);
    }
  }

  static Selection getSelection() {
    return Selection.parse(System.getProperty(SELECTION_PROPERTY));
  }

  private static void runSelection() throws IOException, ExecutionException, InterruptedException {
    var filter = new SelectionFilter(getSelection());
    var summaryListener = new SummaryGeneratingListener();
    var watchdog = new Watchdog();
    LauncherDiscoveryRequest request =
        LauncherDiscoveryRequestBuilder.request()
            .selectors(selectClass(getSelection().suiteClass().className()))
            .filters(filter)
            .build();
    List<String> failures = new ArrayList<>();
    watchdog
        .runTests(() -> LauncherFactory.create().execute(request, summaryListener, watchdog))
        .ifPresent(failures::add);
    failures.addAll(IndexEvidence.getFailures());
    TestExecutionSummary summary = summaryListener.getSummary();
    for (TestExecutionSummary.Failure failure : summary.getFailures()) {
      failures.add(failure.getTestIdentifier().getDisplayName() + ": " + failure.getException());
    }
    for (String methodName : filter.findUnmatchedExclusions()) {
      failures.add("exclusions.txt lists method " + methodName + ", which the class does not have");
    }
    new ClassResult(
            summary.getTestsSucceededCount(),
            summary.getTestsSkippedCount() + summary.getTestsAbortedCount(),
            filter.getExcludedCount(),
            IndexEvidence.getAttachedTableCount(),
            IndexEvidence.getWrittenEntryCount(),
            IndexEvidence.getVerifiedEntryCount(),
            failures)
        .writeTo(Path.of(""));
  }
}
