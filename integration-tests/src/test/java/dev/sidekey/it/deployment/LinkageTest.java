package dev.sidekey.it.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.server.hbase.Linkage;
import dev.sidekey.server.hbase.ReferenceResolver;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Resolves the references of the built jars against each supported HBase version. */
@Tag("deployment")
class LinkageTest {
  private static final String VERSIONS = "dev.sidekey.it.deployment.HBaseVersion#listVersions";
  private static final HBaseVersion NEWEST = HBaseVersion.listVersions().getLast();

  @ParameterizedTest
  @MethodSource(VERSIONS)
  void everyReferenceResolves(HBaseVersion version) throws Exception {
    try (URLClassLoader loader = createLoader(version, Jars.SERVER, Jars.CLIENT)) {
      // The server jar contains index-protocol.
      List<String> classNames = listOwnClasses(Jars.SERVER, Jars.CLIENT);

      assertThat(ReferenceResolver.resolveReferences(loader, classNames).errors()).isEmpty();
      assertThat(findLinkageError(loader)).isEmpty();
    }
  }

  /** A hook that an older version lacks would link, but HBase would never call it. */
  @ParameterizedTest
  @MethodSource(VERSIONS)
  void everyHookOfTheServerExists(HBaseVersion version) throws Exception {
    assertThat(listOverridingMethods(version))
        .anyMatch(method -> method.contains("preBatchMutate"))
        .containsAll(listOverridingMethods(NEWEST));
  }

  @Test
  void theServersOwnCheckReachesEveryClassOfTheAdapter() throws Exception {
    List<String> rootClassNames =
        List.of(Catalog.COPROCESSOR, Catalog.GUARD, Catalog.SPLIT_POLICY, Linkage.class.getName());
    List<String> adapterClassNames =
        listOwnClasses(Jars.SERVER).stream()
            .filter(name -> name.startsWith(Linkage.class.getPackageName()))
            .toList();
    try (URLClassLoader loader = createLoader(NEWEST, Jars.SERVER)) {
      assertThat(ReferenceResolver.resolveReferences(loader, rootClassNames).classNames())
          .containsAll(adapterClassNames.stream().filter(name -> !name.contains("$")).toList());
    }
  }

  @ParameterizedTest
  @CsvSource({
    // Called directly.
    "getStore, org.apache.hadoop.hbase.regionserver.HRegion.getStoreAbsent(byte[])",
    // Looked up by a static initializer.
    "getScanners, org.apache.hadoop.hbase.regionserver.HStore.getScannersAbsent("
  })
  void aLinkageErrorNamesTheVersionAndTheMember(
      String methodName, String expectedMember, @TempDir Path directory) throws Exception {
    Path server = Jars.createUnlinkableServer(directory, methodName);
    try (URLClassLoader loader = createLoader(NEWEST, server)) {
      assertThat(findLinkageError(loader).orElseThrow())
          .asString()
          .contains("HBase " + NEWEST.number(), expectedMember)
          .hasLineCount(1);
    }
  }

  private static Optional<?> findLinkageError(ClassLoader loader) throws Exception {
    return (Optional<?>)
        loader.loadClass(Linkage.class.getName()).getMethod("findLinkageError").invoke(null);
  }

  private static Set<String> listOverridingMethods(HBaseVersion version) throws Exception {
    Set<String> methods = new TreeSet<>();
    try (URLClassLoader loader = createLoader(version, Jars.SERVER)) {
      for (String className : listOwnClasses(Jars.SERVER)) {
        Class<?> type = loader.loadClass(className);
        for (Method method : type.getDeclaredMethods()) {
          if (!Modifier.isStatic(method.getModifiers()) && isDeclaredByHBase(type, method)) {
            methods.add(method.toString());
          }
        }
      }
    }
    return methods;
  }

  private static boolean isDeclaredByHBase(Class<?> type, Method method) {
    if (type.getName().startsWith("org.apache.")
        && Stream.of(type.getDeclaredMethods())
            .anyMatch(other -> hasSameSignature(method, other))) {
      return true;
    }
    return Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
        .anyMatch(supertype -> isDeclaredByHBase(supertype, method));
  }

  private static boolean hasSameSignature(Method first, Method second) {
    return first.getName().equals(second.getName())
        && List.of(first.getParameterTypes()).equals(List.of(second.getParameterTypes()));
  }

  private static List<String> listOwnClasses(Path... jars) throws IOException {
    List<String> classNames = new ArrayList<>();
    for (Path jar : jars) {
      Jars.listFiles(jar).stream()
          .filter(file -> file.endsWith(".class") && !file.endsWith("package-info.class"))
          .filter(file -> !file.startsWith("dev/sidekey/shaded/"))
          .forEach(file -> classNames.add(file.replace(".class", "").replace('/', '.')));
    }
    return classNames;
  }

  /** The loader sees nothing of the test's own classpath. */
  private static URLClassLoader createLoader(HBaseVersion version, Path... ownJars)
      throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path jar : Stream.concat(Stream.of(ownJars), version.listJars().stream()).toList()) {
      urls.add(jar.toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }
}
