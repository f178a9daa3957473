package dev.sidekey.it.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.DocTrees;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import javax.lang.model.element.Modifier;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What applications can reach is either documented or marked {@code @Internal}. */
class PublicTypesTest {
  private static final List<String> PUBLISHED =
      List.of("index-protocol", "index-coprocessor", "index-client", "index-embedded");

  @Test
  void theApiIsFourDocumentedPackages() throws IOException {
    var survey =
        new Survey(PUBLISHED.stream().map(name -> Path.of("..", name, "src/main/java")).toList());

    assertThat(survey.undocumented).as("public types without Javadoc or @Internal").isEmpty();
    assertThat(survey.apiPackages)
        .as("packages whose package-info lacks @Internal")
        .containsExactly(
            "dev.sidekey.client", "dev.sidekey.embedded", "dev.sidekey.schema", "dev.sidekey.sql");
  }

  @Test
  void theSurveyFindsNestedTypesAndHeedsEachKindOfMark(@TempDir Path sources) throws IOException {
    Files.writeString(sources.resolve("package-info.java"), "@Internal package hidden;");
    Files.writeString(sources.resolve("A.java"), "package hidden; public class A {}");
    Files.writeString(
        sources.resolve("B.java"),
        """
        package open;
        /** Documented. */
        public interface B {
          record Bare() {}
          @Internal class Marked { public enum Inside {} }
        }
        class Local { public class Unreachable {} }
        """);

    var survey = new Survey(List.of(sources));

    assertThat(survey.undocumented).containsExactly("open.B.Bare");
    assertThat(survey.apiPackages).containsExactly("open");
  }

  private static final class Survey {
    final Set<String> apiPackages = new TreeSet<>();
    final List<String> undocumented = new ArrayList<>();
    private final DocTrees comments;

    Survey(List<Path> roots) throws IOException {
      List<Path> sources = new ArrayList<>();
      for (Path root : roots) {
        try (var files = Files.walk(root)) {
          files.filter(file -> file.toString().endsWith(".java")).forEach(sources::add);
        }
      }
      var compiler = ToolProvider.getSystemJavaCompiler();
      try (var files = compiler.getStandardFileManager(null, null, UTF_8)) {
        var task =
            (JavacTask)
                compiler.getTask(
                    null, files, null, null, null, files.getJavaFileObjectsFromPaths(sources));
        comments = DocTrees.instance(task);
        List<CompilationUnitTree> units = new ArrayList<>();
        task.parse().forEach(units::add);
        visit(units);
      }
    }

    private void visit(List<CompilationUnitTree> units) {
      units.forEach(unit -> apiPackages.add(unit.getPackageName().toString()));
      units.stream()
          .filter(unit -> hasMark(unit.getPackageAnnotations()))
          .forEach(unit -> apiPackages.remove(unit.getPackageName().toString()));
      for (CompilationUnitTree unit : units) {
        String name = unit.getPackageName().toString();
        if (apiPackages.contains(name)) {
          visit(new TreePath(unit), name, unit.getTypeDecls());
        }
      }
    }

    private void visit(TreePath owner, String ownerName, List<? extends Tree> members) {
      boolean allPublic =
          Set.of(Tree.Kind.INTERFACE, Tree.Kind.ANNOTATION_TYPE)
              .contains(owner.getLeaf().getKind());
      for (Tree member : members) {
        if (member instanceof ClassTree type
            && (allPublic || type.getModifiers().getFlags().contains(Modifier.PUBLIC))
            && !hasMark(type.getModifiers().getAnnotations())) {
          var path = new TreePath(owner, type);
          String name = ownerName + "." + type.getSimpleName();
          String comment = comments.getDocComment(path);
          if (comment == null || comment.isBlank()) {
            undocumented.add(name);
          }
          visit(path, name, type.getMembers());
        }
      }
    }

    private static boolean hasMark(List<? extends AnnotationTree> annotations) {
      return annotations.stream()
          .anyMatch(annotation -> annotation.getAnnotationType().toString().equals("Internal"));
    }
  }
}
