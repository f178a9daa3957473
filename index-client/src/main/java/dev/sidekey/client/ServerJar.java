package dev.sidekey.client;

import org.apache.hadoop.hbase.ServerName;
import org.jspecify.annotations.Nullable;

/**
 * Whether one server has Sidekey's jar.
 *
 * @param version null unless the jar is there and the server holds a region, through which to ask
 * @param trouble why the server could not be checked, or why the jar does not link
 */
public record ServerJar(
    ServerName server,
    boolean isMaster,
    State state,
    @Nullable Version version,
    @Nullable String trouble) {
  /** What the check found. */
  public enum State {
    INSTALLED,
    MISSING,
    UNCHECKED,
    /** The jar is there, but this server's HBase lacks a class or member that it needs. */
    INCOMPATIBLE
  }

  /** A jar's version. Releases of the same protocol work together. */
  public record Version(String release, int protocol) {
    @Override
    public String toString() {
      return release + " (protocol " + protocol + ")";
    }
  }

  /** Such as "RegionServer host:16020". */
  public String name() {
    return (isMaster ? "master " : "RegionServer ") + server.getAddress();
  }
}
