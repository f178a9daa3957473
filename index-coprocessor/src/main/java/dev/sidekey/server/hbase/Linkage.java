package dev.sidekey.server.hbase;

import static java.util.stream.Collectors.joining;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.server.hbase.ReferenceResolver.Resolution;
import dev.sidekey.shaded.guava.base.Suppliers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.util.VersionInfo;

/**
 * Checks that the server jar links against the HBase that it runs in. {@code JarReport} calls
 * {@link #findLinkageError} by reflection.
 */
public final class Linkage {
  private static final int MAX_REPORTED_ERRORS = 5;
  private static final Supplier<Optional<String>> LINKAGE_ERROR =
      Suppliers.memoize(Linkage::checkLinkage);

  private Linkage() {}

  /**
   * Returns one line that names the HBase version and the members that it lacks, or empty if every
   * reference resolves. The first call resolves the references of all classes that the coprocessors
   * and the split policy can reach, and initializes those of this package, whose static fields hold
   * the reflective accesses.
   */
  public static Optional<String> findLinkageError() {
    return LINKAGE_ERROR.get();
  }

  private static Optional<String> checkLinkage() {
    ClassLoader loader = Linkage.class.getClassLoader();
    Resolution resolution =
        ReferenceResolver.resolveReferences(
            loader, List.of(Catalog.COPROCESSOR, Catalog.GUARD, Catalog.SPLIT_POLICY));
    List<String> errors = new ArrayList<>(resolution.errors());
    for (String className : resolution.classNames()) {
      if (className.startsWith(Linkage.class.getPackageName() + ".")) {
        try {
          Class.forName(className, true, loader);
        } catch (ClassNotFoundException | LinkageError e) {
          errors.add("cannot initialize " + className + " (" + describeFailure(e) + ")");
        }
      }
    }
    return errors.isEmpty() ? Optional.empty() : Optional.of(formatErrors(errors));
  }

  /** The JVM wraps a failed initializer's exception, and does so again on each later attempt. */
  private static String describeFailure(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause == null ? failure.toString() : failure + ", caused by " + cause;
  }

  private static String formatErrors(List<String> errors) {
    int omittedCount = errors.size() - MAX_REPORTED_ERRORS;
    return "Sidekey does not link against HBase "
        + VersionInfo.getVersion()
        + ": "
        + errors.stream()
            .limit(MAX_REPORTED_ERRORS)
            .map(error -> error.replaceAll("\\s+", " "))
            .collect(joining("; "))
        + (omittedCount > 0 ? "; and " + omittedCount + " more" : "");
  }
}
