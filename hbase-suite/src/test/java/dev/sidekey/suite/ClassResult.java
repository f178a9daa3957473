package dev.sidekey.suite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hbase.thirdparty.com.google.gson.Gson;
import org.apache.hbase.thirdparty.com.google.gson.GsonBuilder;

/**
 * What a forked JVM reports.
 *
 * @param skippedCount the tests that HBase itself disables, or whose assumptions do not hold
 * @param failures of tests, of class fixtures and of the index checks
 */
record ClassResult(
    long passedCount,
    long skippedCount,
    long excludedCount,
    long attachedTableCount,
    long writtenEntryCount,
    long verifiedEntryCount,
    List<String> failures) {
  private static final Gson GSON =
      new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();
  private static final String FILE_NAME = "result.json";

  static ClassResult ofFailure(String message) {
    return new ClassResult(0, 0, 0, 0, 0, 0, List.of(message));
  }

  static ClassResult readFrom(Path directory) throws IOException {
    return GSON.fromJson(Files.readString(directory.resolve(FILE_NAME)), ClassResult.class);
  }

  void writeTo(Path directory) throws IOException {
    Files.writeString(directory.resolve(FILE_NAME), GSON.toJson(this));
  }
}
