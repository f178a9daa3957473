package dev.sidekey.suite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** Runs one selection in its own JVM, since HBase's tests leave static state behind. */
record ForkedJvm(Selection selection, boolean withSidekey) {
  ClassResult runTests() throws IOException, InterruptedException {
    Path directory = getLogFile().getParent();
    FileUtils.deleteDirectory(directory.toFile());
    Files.createDirectories(directory);
    Process process =
        new ProcessBuilder(buildCommand())
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(getLogFile().toFile())
            .start();
    Thread killer = new Thread(process::destroyForcibly);
    Runtime.getRuntime().addShutdownHook(killer);
    try {
      return process.waitFor() == 0
          ? ClassResult.readFrom(directory)
          : ClassResult.ofFailure("The forked JVM exited with code " + process.exitValue());
    } finally {
      process.destroyForcibly().waitFor();
      Runtime.getRuntime().removeShutdownHook(killer);
    }
  }

  Path getLogFile() {
    return Path.of("target/suite", withSidekey ? "sidekey" : "baseline")
        .resolve(selection.toString().replace('#', '.'))
        .resolve("output.log")
        .toAbsolutePath();
  }

  private List<String> buildCommand() {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        // The options file also has options that only later versions of Java know.
        "-XX:+IgnoreUnrecognizedVMOptions",
        "@" + Path.of("../hbase-jvm.options").toAbsolutePath(),
        "-enableassertions",
        "-Xmx3g",
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-XX:ReservedCodeCacheSize=200m",
        "-Djava.net.preferIPv4Stack=true",
        "-Dsuite.observer.installer=" + (withSidekey ? ObserverInstaller.class.getName() : ""),
        "-D" + ForkedRunner.SELECTION_PROPERTY + "=" + selection,
        "-classpath",
        System.getProperty("java.class.path"),
        ForkedRunner.class.getName());
  }
}
