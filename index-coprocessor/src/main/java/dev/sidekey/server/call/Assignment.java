package dev.sidekey.server.call;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.Messages;

/** Keys of one region that a call is to serve; all of it, unless a page ended within it. */
public record Assignment(IndexedRegion region, ByteRange keys) {

  public Calls.Part.Builder part() {
    return Calls.Part.newBuilder().setCovered(Messages.of(keys));
  }
}
