package dev.sidekey.it.deployment;

import dev.sidekey.server.hbase.Linkage;
import dev.sidekey.wire.Protocol;
import java.io.File;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** What the build has made, and the jars of HBase to put beside it. */
final class Jars {
  static final Path SERVER = Path.of("../index-coprocessor/target/sidekey-server.jar");
  static final Path PROTOCOL = of("index-protocol");
  static final Path CLIENT = of("index-client");
  static final Path EMBEDDED = of("index-embedded");
  static final Path SHADED_CLIENT = of("index-client-shaded");

  /** Guava 11 and protobuf 4, as an application may bring. */
  static final List<Path> OTHER_VERSIONS =
      List.of(
          Path.of("target/other-versions/guava.jar"),
          Path.of("target/other-versions/protobuf-java.jar"));

  private Jars() {}

  /** All of HBase, with hbase-client. */
  static List<Path> hbase() throws IOException {
    return listedIn(Path.of("target/hbase.classpath"));
  }

  static List<Path> hbaseShadedClient() throws IOException {
    return listedIn(Path.of("../index-client-shaded/target/hbase.classpath"));
  }

  /** A copy of the server's jar that speaks the next version of the protocol. */
  static Path newerServer(Path directory) throws IOException {
    return transformServer(
        directory.resolve("sidekey-server-next.jar"),
        Protocol.class.getName(),
        (code, step) -> {
          if (step instanceof FieldInstruction field
              && field.opcode() == Opcode.PUTSTATIC
              && field.name().equalsString("VERSION")) {
            code.iconst_1().iadd();
          }
          code.with(step);
        });
  }

  /**
   * Returns a copy of the server's jar that refers to HBase's method {@code methodName} with the
   * suffix "Absent", in calls and in reflective lookups.
   */
  static Path createUnlinkableServer(Path directory, String methodName) throws IOException {
    String absentName = methodName + "Absent";
    return transformServer(
        directory.resolve("sidekey-server-unlinkable.jar"),
        Linkage.class.getPackageName(),
        (code, step) -> {
          switch (step) {
            case InvokeInstruction call
                when call.name().equalsString(methodName)
                    && call.owner().asInternalName().startsWith("org/apache/") ->
                code.invoke(
                    call.opcode(),
                    call.owner().asSymbol(),
                    absentName,
                    call.typeSymbol(),
                    call.isInterface());
            case ConstantInstruction constant when methodName.equals(constant.constantValue()) ->
                code.ldc(absentName);
            default -> code.with(step);
          }
        });
  }

  static List<String> listFiles(Path jar) throws IOException {
    try (var zip = new ZipFile(jar.toFile())) {
      return zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
    }
  }

  private static Path transformServer(Path copy, String classNamePrefix, CodeTransform transform)
      throws IOException {
    Files.copy(SERVER, copy);
    try (FileSystem jar = FileSystems.newFileSystem(copy)) {
      for (String file : listFiles(SERVER)) {
        if (file.startsWith(classNamePrefix.replace('.', '/')) && file.endsWith(".class")) {
          Path classFile = jar.getPath(file);
          Files.write(
              classFile,
              ClassFile.of()
                  .transformClass(
                      ClassFile.of().parse(classFile),
                      ClassTransform.transformingMethodBodies(transform)));
        }
      }
    }
    return copy;
  }

  private static Path of(String module) {
    try (Stream<Path> files = Files.list(Path.of("..", module, "target"))) {
      return files
          .filter(
              file -> file.getFileName().toString().matches(module + "-[\\d.]+(-SNAPSHOT)?\\.jar"))
          .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
          .orElseThrow(() -> new IOException("No jar"));
    } catch (IOException e) {
      throw new IllegalStateException(module + " is not built; run mvn verify from the root", e);
    }
  }

  static List<Path> listedIn(Path file) throws IOException {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(Files.readString(file).strip())
        .map(Path::of)
        .toList();
  }
}
