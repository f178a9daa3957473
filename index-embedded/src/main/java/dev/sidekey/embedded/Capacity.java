package dev.sidekey.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.util.JVM;

/**
 * How many stores this JVM can keep open. A store is one column family of one region.
 *
 * @param maxStoreCount the most stores that tables may be given
 * @param limitingResource the resource that determines {@code maxStoreCount}, and how to raise it
 */
record Capacity(long maxStoreCount, String limitingResource) {
  /** An open store takes about 60 KB, so stores get a quarter of the heap. */
  private static final long HEAP_BYTES_PER_STORE = 256 << 10;

  /** Each store file stays open. */
  private static final long FILE_DESCRIPTORS_PER_STORE = 2;

  /** Concurrent creations and the parents of splits can exceed the limit, and must still reopen. */
  private static final int STARTUP_TOLERANCE_FACTOR = 2;

  /** Below the directory "data": namespace, table, region and family. */
  private static final int STORE_DIRECTORY_DEPTH = 4;

  static Capacity ofThisJvm() {
    return of(Runtime.getRuntime().maxMemory(), new JVM().getMaxFileDescriptorCount());
  }

  /** {@code maxFileDescriptors} is not positive if it is unknown. */
  static Capacity of(long heapBytes, long maxFileDescriptors) {
    long heapLimit = heapBytes / HEAP_BYTES_PER_STORE;
    long fileLimit = maxFileDescriptors / FILE_DESCRIPTORS_PER_STORE;
    return maxFileDescriptors > 0 && fileLimit < heapLimit
        ? new Capacity(
            fileLimit, "a limit of " + maxFileDescriptors + " open files. Raise it with ulimit -n")
        : new Capacity(
            heapLimit,
            "a heap of "
                + (heapBytes >> 20)
                + " MB. Raise it with -Xmx, which the sidekey command reads from SIDEKEY_OPTS");
  }

  /** Throws if {@code addedCount} stores for {@code table} do not fit beside {@code storeCount}. */
  void checkAddition(Object table, long storeCount, long addedCount) throws IOException {
    if (addedCount > 0 && storeCount + addedCount > maxStoreCount) {
      throw new DoNotRetryIOException(
          "The embedded HBase is full: table %s needs %d more stores (regions times families), and %d are in use. %s"
              .formatted(table, addedCount, storeCount, describeLimit()));
    }
  }

  /** Throws if the tables under {@code rootDirectory}, which is hbase.rootdir, cannot be opened. */
  void checkStartup(Path rootDirectory) throws IOException {
    long storeCount = countStoreDirectories(rootDirectory.resolve(HConstants.BASE_NAMESPACE_DIR));
    if (storeCount > maxStoreCount * STARTUP_TOLERANCE_FACTOR) {
      throw new IOException(
          "Cannot start the embedded HBase: the tables in %s have %d stores (regions times families). %s"
              .formatted(rootDirectory, storeCount, describeLimit()));
    }
  }

  private String describeLimit() {
    return "At most " + maxStoreCount + " fit with " + limitingResource;
  }

  private static long countStoreDirectories(Path dataDirectory) throws IOException {
    if (!Files.isDirectory(dataDirectory)) {
      return 0;
    }
    try (Stream<Path> paths = Files.walk(dataDirectory, STORE_DIRECTORY_DEPTH)) {
      return paths
          .filter(path -> dataDirectory.relativize(path).getNameCount() == STORE_DIRECTORY_DEPTH)
          .map(path -> String.valueOf(path.getFileName()))
          .filter(name -> !name.startsWith(".") && !name.equals(HConstants.RECOVERED_EDITS_DIR))
          .count();
    }
  }
}
