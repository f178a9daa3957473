package dev.sidekey.cli.doctor;

import dev.sidekey.client.admin.Errands;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.hadoop.hbase.security.AccessDeniedException;

/**
 * One piece of the doctor's work. If it fails or hangs, that is a finding too.
 *
 * @param subject what it looks at, such as "table orders"
 * @param checks those that it makes; the first is blamed for its failure
 */
record Examination(String subject, List<Check> checks, Callable<List<Finding>> work) {
  static final String GRANT =
      "Have an administrator run: grant 'USER', 'RXC', 'TABLE'. Queries need only R.";

  static List<Finding> runAll(List<Examination> examinations, Duration limit) throws IOException {
    List<Optional<List<Finding>>> results =
        Errands.run(
            examinations.stream().<Callable<List<Finding>>>map(one -> one::run).toList(), limit);
    List<Finding> findings = new ArrayList<>();
    for (int i = 0; i < results.size(); i++) {
      Examination examination = examinations.get(i);
      findings.addAll(results.get(i).orElseGet(() -> examination.unfinished(limit)));
    }
    return findings;
  }

  /** The first line of the innermost message, without the class names that HBase puts before it. */
  static String reason(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String message = root.getMessage() == null ? root.toString() : root.getMessage();
    return message.lines().findFirst().orElse("").replaceFirst("^([a-z.]+\\.\\w+Exception: )+", "");
  }

  private List<Finding> run() {
    try {
      return work.call();
    } catch (AccessDeniedException e) {
      return after(
          Check.PERMISSIONS.fault(
              "Permission to examine " + subject + " is denied: " + reason(e), GRANT));
    } catch (Exception e) {
      return after(
          checks
              .getFirst()
              .fault(
                  "Cannot examine " + subject + ": " + reason(e),
                  "Mend any fault above; --verbose and the servers' logs show more."));
    }
  }

  private List<Finding> unfinished(Duration limit) {
    return after(
        checks
            .getFirst()
            .fault(
                "No answer about " + subject + " in " + limit.toSeconds() + " s",
                "Mend any other fault first. If there are many tables, name one: sidekey doctor TABLE"));
  }

  /** The failure, and that the other checks were not made. */
  private List<Finding> after(Finding failure) {
    List<Finding> findings = new ArrayList<>(List.of(failure));
    checks.stream()
        .filter(check -> check != failure.check())
        .forEach(check -> findings.add(check.skipped("Not checked for " + subject, "")));
    return findings;
  }
}
