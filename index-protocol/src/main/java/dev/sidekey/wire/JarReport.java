package dev.sidekey.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.sidekey.catalog.Catalog;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.exceptions.DeserializationException;
import org.apache.hadoop.hbase.filter.Filter;
import org.jspecify.annotations.Nullable;

/**
 * What a server says of its Sidekey jar. A client asks by naming this class as a read's filter.
 * HBase calls {@link #parseFrom} before it checks permissions or reads anything, so the report goes
 * to any caller, and must hold nothing but versions and names of code. Every release keeps its name
 * and its text, and may only append to that text.
 *
 * @param installed whether the coprocessor is on HBase's classpath and links. This class alone may
 *     have come from the client's jar, or from {@code hbase.dynamic.jars.dir}, which serves only
 *     filters. Clients that ignore {@code linkageError} refuse to attach because this is false.
 * @param linkageError the HBase version and the members that it lacks, if the jar does not link
 */
public record JarReport(
    String release, int protocol, boolean installed, @Nullable String linkageError) {
  private static final String LINKAGE_CLASS = "dev.sidekey.server.hbase.Linkage";
  private static final Pattern TEXT =
      Pattern.compile(
          "Sidekey release (\\S+), protocol (\\d{1,9}), installed (true|false)"
              + "(?:, linkage error \\{(.*?)})?");

  /** The report of this process, without the linkage check. */
  public static JarReport own() throws IOException {
    String release =
        Resources.toString(Resources.getResource(JarReport.class, "release.txt"), UTF_8).strip();
    return new JarReport(release, Protocol.VERSION, isCoprocessorOnClasspath(), null);
  }

  /** The report of this process, with the linkage check if the server jar is on the classpath. */
  static JarReport checkServer() throws IOException {
    JarReport own = own();
    return findLinkageError()
        .map(error -> new JarReport(own.release, own.protocol, false, error))
        .orElse(own);
  }

  /** Always fails the read, with the report as the reason. */
  @SuppressWarnings("DoNotCallSuggester") // HBase calls it by reflection
  public static Filter parseFrom(byte[] unused) throws IOException, DeserializationException {
    throw new DeserializationException(checkServer().toString());
  }

  /** The report within the text of a server's failure; null if there is none. */
  public static @Nullable JarReport in(String failure) {
    Matcher found = TEXT.matcher(failure);
    return found.find()
        ? new JarReport(
            found.group(1),
            Integer.parseInt(found.group(2)),
            Boolean.parseBoolean(found.group(3)),
            found.group(4))
        : null;
  }

  @Override
  public String toString() {
    return "Sidekey release "
        + release
        + ", protocol "
        + protocol
        + ", installed "
        + installed
        + (linkageError == null ? "" : ", linkage error {" + linkageError + "}");
  }

  /** By reflection, since the server's module depends on this one. */
  private static Optional<String> findLinkageError() throws IOException {
    try {
      Class<?> linkage = Class.forName(LINKAGE_CLASS, true, Filter.class.getClassLoader());
      return ((Optional<?>) linkage.getMethod("findLinkageError").invoke(null))
          .map(Object::toString);
    } catch (ClassNotFoundException absent) {
      return Optional.empty();
    } catch (ReflectiveOperationException e) {
      throw new IOException("Cannot call " + LINKAGE_CLASS + ".findLinkageError", e);
    }
  }

  private static boolean isCoprocessorOnClasspath() {
    try {
      Class.forName(Catalog.COPROCESSOR, false, Filter.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException | LinkageError absent) {
      return false;
    }
  }
}
