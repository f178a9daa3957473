package dev.sidekey.wire;

import com.google.common.io.Resources;
import dev.sidekey.catalog.Setting;
import dev.sidekey.schema.RefusedException;
import java.io.IOException;

/** What both ends of the Endpoint must agree on before they can talk. */
public final class Protocol {
  public static final int VERSION;

  static {
    // Not a constant, which the compiler would copy into other modules' jars.
    VERSION = 1;
  }

  /** How long a client that dies while changing a table's indexes keeps others waiting. */
  public static final long LEASE_MILLIS = 60_000;

  private Protocol() {}

  /**
   * {@code envelope.proto} as a serialized {@code FileDescriptorSet}, for protobuf 2.5.0 to load.
   */
  public static byte[] envelopeDescriptors() throws IOException {
    return Resources.toByteArray(Resources.getResource(Protocol.class, "envelope.desc"));
  }

  public static RefusedException tooManyGroups(long limit) {
    return Setting.MAX_GROUPS.exceeded("The rows have too many different values to count", limit);
  }
}
