package dev.sidekey.it.deployment;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** An HBase release, whose jars a module of hbase-versions has resolved. */
record HBaseVersion(String number) {
  /**
   * Returns the versions that the pom selects, oldest first. The profile {@code long} adds more.
   */
  static List<HBaseVersion> listVersions() {
    String numbers =
        requireNonNull(System.getProperty("hbase.versions"), "Set the property hbase.versions");
    return Stream.of(numbers.split(",")).map(HBaseVersion::new).toList();
  }

  List<Path> listJars() throws IOException {
    return Jars.listedIn(Path.of("../hbase-versions", number, "target/hbase.classpath"));
  }

  @Override
  public String toString() {
    return "HBase " + number;
  }
}
