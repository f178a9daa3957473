package dev.sidekey.server.region;

import dev.sidekey.server.entry.IndexFormat;
import dev.sidekey.server.store.Slot;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One index in one region at one moment.
 *
 * <p>A row below the watermark has exactly its entries, its recheck entries, or just an unsure
 * mark. So has any row that was written since the slot began; the others above the watermark have
 * nothing yet.
 *
 * @param mask its bit in a set of the region's indexes
 * @param watermark null once every row is indexed
 * @param allowsRechecks whether the slot may hold recheck entries
 */
public record LiveIndex(
    Definitions.Defined definition,
    long mask,
    Slot slot,
    byte @Nullable [] watermark,
    long rowsBuilt,
    boolean allowsRechecks,
    Hints hints) {
  public IndexFormat format() {
    return definition.format();
  }

  public String name() {
    return format().index().name();
  }

  public boolean isBuilt() {
    return watermark == null;
  }

  public boolean hasIndexed(byte[] row) {
    return watermark == null || Arrays.compareUnsigned(row, watermark) < 0;
  }
}
