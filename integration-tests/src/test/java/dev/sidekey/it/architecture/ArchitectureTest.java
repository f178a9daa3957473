package dev.sidekey.it.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.yetus.audience.InterfaceAudience;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the compiled modules to what docs/architecture.md draws. */
class ArchitectureTest {
  private static final String ROOT = "dev.sidekey.";
  private static final List<String> MODULES =
      List.of(
          "index-protocol",
          "index-coprocessor",
          "index-client",
          "index-embedded",
          "index-cli",
          "benchmarks");
  private static final Set<String> FREE_TO_USE = Set.of("bytes", "schema", "wire", "catalog");

  private static final Map<String, String> MODULE_OF_PACKAGE = new HashMap<>();
  private static final List<Dependency> DEPENDENCIES = new ArrayList<>();
  private static String document;

  @BeforeAll
  static void readCodeAndDocument() throws IOException {
    document = Files.readString(Path.of("../docs/architecture.md"));
    for (String module : MODULES) {
      for (JavaClass type :
          new ClassFileImporter().importPath(Path.of("..", module, "target/classes"))) {
        MODULE_OF_PACKAGE.put(packageOf(type), module);
        DEPENDENCIES.addAll(type.getDirectDependenciesFromSelf());
      }
    }
  }

  @Test
  void modulesDependOnEachOtherAsDrawn() {
    List<String> drawn =
        Pattern.compile("\\S+ --> \\S+")
            .matcher(document)
            .results()
            .map(edge -> edge.group())
            .toList();

    assertThat(edges(MODULE_OF_PACKAGE::get)).containsExactlyInAnyOrderElementsOf(drawn);
  }

  @Test
  void packagesUseExactlyWhatTheirRowsList() {
    List<String> rows = new ArrayList<>();
    List<String> listed = new ArrayList<>();
    Matcher row = Pattern.compile("(?m)^\\| `([a-z.]+)` \\|[^|]*\\|([^|]*)\\|$").matcher(document);
    while (row.find()) {
      String name = row.group(1);
      rows.add(name);
      Pattern.compile("[a-z.]+")
          .matcher(row.group(2))
          .results()
          .forEach(used -> listed.add(name + " --> " + used.group()));
    }

    assertThat(MODULE_OF_PACKAGE.keySet()).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(
            edges(name -> name).stream()
                .filter(edge -> FREE_TO_USE.stream().noneMatch(free -> edge.endsWith("> " + free))))
        .containsExactlyInAnyOrderElementsOf(listed);
  }

  @Test
  void onlyTheAdapterUsesPrivateServerClasses() {
    Set<String> users =
        DEPENDENCIES.stream()
            .filter(dependency -> packageOf(dependency.getOriginClass()).startsWith("server"))
            .filter(dependency ->
                dependency.getTargetClass().isAnnotatedWith(InterfaceAudience.Private.class))
            .filter(dependency ->
                dependency.getTargetClass().getPackageName().startsWith("org.apache.hadoop.hbase"))
            .map(dependency -> packageOf(dependency.getOriginClass()))
            .collect(Collectors.toSet());

    assertThat(users).containsExactly("server.hbase");
  }

  private static Set<String> edges(UnaryOperator<String> nodeOfPackage) {
    Set<String> edges = new TreeSet<>();
    for (Dependency dependency : DEPENDENCIES) {
      String target = packageOf(dependency.getTargetClass().getBaseComponentType());
      if (MODULE_OF_PACKAGE.containsKey(target)) {
        String from = nodeOfPackage.apply(packageOf(dependency.getOriginClass()));
        String to = nodeOfPackage.apply(target);
        if (!from.equals(to)) {
          edges.add(from + " --> " + to);
        }
      }
    }
    return edges;
  }

  private static String packageOf(JavaClass type) {
    String name = type.getPackageName().replace(ROOT, "");
    return name.replaceFirst("^(cli|bench)\\..*", "$1");
  }
}
