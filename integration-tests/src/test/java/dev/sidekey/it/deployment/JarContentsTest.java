package dev.sidekey.it.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.Utf8Entry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** The jars that users get neither bring nor need a library that could clash with theirs. */
class JarContentsTest {
  static final List<Path> JARS =
      List.of(Jars.SERVER, Jars.PROTOCOL, Jars.CLIENT, Jars.SHADED_CLIENT);

  private static final String PROTOBUF = "com/google/protobuf/";

  /** A class in a name or a descriptor. Annotations that are missing at run time do no harm. */
  private static final Pattern CLASS =
      Pattern.compile("(?:^|L)((?:com|org|io|net)/(?![\\w/]*annotations/)[\\w/$]+)");

  @ParameterizedTest
  @FieldSource("JARS")
  void holdsOnlyOurOwnPackagesAndRunsOnJava17(Path jar) throws IOException {
    assertThat(Jars.listFiles(jar))
        .allMatch(file ->
            file.startsWith("dev/sidekey/")
                || file.matches("META-INF/(MANIFEST.MF|maven/.*|.*(LICENSE|NOTICE).*)"));
    assertThat(classes(jar))
        .isNotEmpty()
        .allMatch(type -> type.majorVersion() <= ClassFile.JAVA_17_VERSION);
  }

  @ParameterizedTest
  @FieldSource("JARS")
  void refersToNoGuava(Path jar) throws IOException {
    assertThat(classesUsedBy(classes(jar)))
        .noneMatch(name -> name.startsWith("com/google/common/"));
  }

  @Test
  void thePlainClientNeedsOnlyHbaseAndTheProtobufOfItsEndpoints() throws IOException {
    assertThat(classesUsedBy(ownClasses(Jars.CLIENT)))
        .anyMatch(name -> name.startsWith(PROTOBUF))
        .allMatch(
            name -> name.matches("(org/apache/(hadoop|hbase)/|org/slf4j/|" + PROTOBUF + ").*"));
  }

  @Test
  void theShadedClientFindsAllThatItUsesInHbaseShadedClient() throws IOException {
    Set<String> missing = classesUsedBy(ownClasses(Jars.SHADED_CLIENT));
    assertThat(missing).anyMatch(name -> name.contains(PROTOBUF));
    for (Path jar : Jars.hbaseShadedClient()) {
      Jars.listFiles(jar).forEach(file -> missing.remove(file.replace(".class", "")));
    }

    assertThat(missing).isEmpty();
    assertThat(Jars.listFiles(Jars.SHADED_CLIENT))
        .containsAll(
            Jars.listFiles(Jars.CLIENT).stream().filter(file -> file.startsWith("dev/")).toList());
  }

  /** A client's, with those of index-protocol but not the libraries that it carries. */
  private static List<ClassModel> ownClasses(Path client) throws IOException {
    List<ClassModel> own = classes(client);
    own.addAll(classes(Jars.PROTOCOL));
    own.removeIf(type -> type.thisClass().asInternalName().startsWith("dev/sidekey/shaded/"));
    return own;
  }

  private static Set<String> classesUsedBy(List<ClassModel> types) {
    Set<String> used = new TreeSet<>();
    for (ClassModel type : types) {
      for (PoolEntry entry : type.constantPool()) {
        if (entry instanceof Utf8Entry text) {
          CLASS.matcher(text.stringValue()).results().forEach(found -> used.add(found.group(1)));
        }
      }
    }
    return used;
  }

  private static List<ClassModel> classes(Path jar) throws IOException {
    List<ClassModel> classes = new ArrayList<>();
    try (var zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : zip.stream().filter(e -> e.getName().endsWith(".class")).toList()) {
        classes.add(ClassFile.of().parse(zip.getInputStream(entry).readAllBytes()));
      }
    }
    return classes;
  }
}
