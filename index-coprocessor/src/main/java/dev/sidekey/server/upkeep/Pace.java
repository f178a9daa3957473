package dev.sidekey.server.upkeep;

import dev.sidekey.catalog.Setting;
import dev.sidekey.server.hbase.HostRegion;
import java.util.concurrent.TimeUnit;

/** Keeps background writing to the region's build rate. */
record Pace(long rowsPerSecond, long startNanos) {
  private static final int MAX_STEP_ROWS = 2000;
  private static final int STEPS_PER_SECOND = 10;

  static Pace startStep(HostRegion region) {
    return new Pace(region.settings().get(Setting.BUILD_ROWS_PER_SECOND), System.nanoTime());
  }

  int stepRows() {
    return (int) Math.max(1, Math.min(MAX_STEP_ROWS, rowsPerSecond / STEPS_PER_SECOND));
  }

  long restMillisAfter(int rows) {
    return Math.max(
        0,
        rows * 1000L / rowsPerSecond
            - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos));
  }
}
