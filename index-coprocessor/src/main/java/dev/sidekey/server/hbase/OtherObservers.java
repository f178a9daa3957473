package dev.sidekey.server.hbase;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.shaded.guava.base.Splitter;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Coprocessor;
import org.apache.hadoop.hbase.coprocessor.BaseEnvironment;
import org.apache.hadoop.hbase.coprocessor.CoprocessorHost;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.security.access.AccessController;
import org.apache.hadoop.hbase.security.visibility.VisibilityController;
import org.jspecify.annotations.Nullable;

/** What the region's other observers may do, inferred from the hooks that they override. */
public final class OtherObservers {
  private static final PrivateField PRIORITY =
      new PrivateField(BaseEnvironment.class, "priority", int.class);
  private static final PrivateField LOAD_SEQUENCE =
      new PrivateField(BaseEnvironment.class, "seq", int.class);

  private static final PrivateField HOOK_RESULT =
      new PrivateField(CoprocessorHost.ObserverOperationWithResult.class, "result", Object.class);

  /** Their hooks refuse a request or add a filter to it, and change no result. */
  private static final Set<String> KNOWN_CLASSES =
      Set.of(
          RegionObserver.class.getName(),
          AccessController.class.getName(),
          VisibilityController.class.getName(),
          Catalog.COPROCESSOR,
          Catalog.GUARD);

  private static final ClassValue<Set<String>> OVERRIDDEN_HOOKS =
      new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> observer) {
          return Stream.of(observer.getMethods())
              .filter(method -> !KNOWN_CLASSES.contains(method.getDeclaringClass().getName()))
              .map(Method::getName)
              .collect(Collectors.toUnmodifiableSet());
        }
      };

  private static final List<String> RESULT_HOOKS =
      List.of(
          "postGetOp",
          "postScannerOpen",
          "preScannerNext",
          "postScannerNext",
          "postScannerFilterRow",
          "preStoreScannerOpen");

  private final HRegion region;
  private final List<String> passiveClasses;

  /** A hook that the coprocessor of this class overrides. */
  public record Hook(String className, String methodName) {}

  OtherObservers(HRegion region, String passiveClasses) {
    this.region = region;
    this.passiveClasses = Splitter.on(',').trimResults().splitToList(passiveClasses);
  }

  /** Sorts a starting coprocessor after all others, even after those of the lowest priority. */
  public static void runLast(RegionCoprocessorEnvironment environment) {
    PRIORITY.set(environment, Coprocessor.PRIORITY_LOWEST);
    LOAD_SEQUENCE.set(environment, Integer.MAX_VALUE);
  }

  /** What the previous observer returned from the hook that {@code context} was passed to. */
  public static @Nullable Object getPreviousResult(ObserverContext<?> context) {
    return HOOK_RESULT.getNullable(context);
  }

  /** A hook that may make a client's read differ from the stored cells, or null. */
  public @Nullable Hook findResultHook() {
    return findHook(RESULT_HOOKS, passiveClasses);
  }

  public boolean overrides(String methodName) {
    return findHook(List.of(methodName), List.of()) != null;
  }

  private @Nullable Hook findHook(List<String> methodNames, List<String> ignoredClasses) {
    for (RegionCoprocessor coprocessor :
        region.getCoprocessorHost().findCoprocessors(RegionCoprocessor.class)) {
      String className = coprocessor.getClass().getName();
      RegionObserver observer = coprocessor.getRegionObserver().orElse(null);
      if (observer != null
          && !KNOWN_CLASSES.contains(className)
          && !ignoredClasses.contains(className)) {
        for (String methodName : methodNames) {
          if (OVERRIDDEN_HOOKS.get(observer.getClass()).contains(methodName)) {
            return new Hook(className, methodName);
          }
        }
      }
    }
    return null;
  }
}
