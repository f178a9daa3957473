package dev.sidekey.schema;

import org.apache.hadoop.hbase.DoNotRetryIOException;

/** Sidekey declined a request, and says why. Nothing was changed. */
public final class RefusedException extends DoNotRetryIOException {
  private static final long serialVersionUID = 1;

  /** What kind of obstacle it was. */
  public enum Reason {
    /** No index serves the condition, and the query does not allow a scan. */
    NO_INDEX,
    /** An index is still building, and too much is left to scan. Trying later will work. */
    BUILDING,
    /** A server is running as many queries as it may. Trying later will work. */
    BUSY,
    /** A stated limit was reached. The message names it. */
    LIMIT,
    /** The request makes no sense for this table, such as a token of another query. */
    INVALID,
    /** Stored index data cannot be read. Repairing the index mends it. */
    DAMAGED
  }

  private final Reason reason;

  @Internal
  public RefusedException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
