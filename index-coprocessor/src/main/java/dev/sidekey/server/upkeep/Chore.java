package dev.sidekey.server.upkeep;

import dev.sidekey.server.region.RegionState;
import java.io.IOException;

/** Background work in one region, done in short steps that keep nothing open between them. */
interface Chore {
  long IDLE = -1;

  /** Takes a step. Returns how many milliseconds to rest before the next, or {@link #IDLE}. */
  long step(RegionState state) throws IOException;
}
