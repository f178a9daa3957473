package dev.sidekey.server.region;

import dev.sidekey.schema.RefusedException;
import dev.sidekey.server.store.Slot;
import dev.sidekey.wire.Messages;
import dev.sidekey.wire.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A region's indexes at one moment, in the order of their definitions.
 *
 * @param storedVersion of the header that the region found
 */
public record RegionState(Stored.Header header, List<LiveIndex> indexes, int storedVersion) {
  /**
   * Whether a later Sidekey wrote the index family. It is then left alone, and queries are refused.
   */
  public boolean isForeign() {
    return storedVersion != HeaderCells.VERSION;
  }

  public void checkKnownFormat() throws RefusedException {
    if (isForeign()) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "The indexes of region "
              + header.getEncodedName()
              + " have format "
              + storedVersion
              + ", and its server's Sidekey knows only "
              + HeaderCells.VERSION
              + "; upgrade the server's jar");
    }
  }

  /** False in a region whose key range has no room for entries. Queries scan it. */
  public boolean holdsEntries() {
    return !header.getAnchor().isEmpty() && !isForeign();
  }

  public boolean isBuilt() {
    for (LiveIndex index : indexes) {
      if (!index.isBuilt()) {
        return false;
      }
    }
    return true;
  }

  public @Nullable LiveIndex index(long id) {
    return indexes.stream().filter(index -> index.definition().id() == id).findFirst().orElse(null);
  }

  /**
   * Whether {@code index} still has the slot that it had when it was read from an earlier state.
   */
  public boolean isCurrent(LiveIndex index) {
    return indexes.get(Long.numberOfTrailingZeros(index.mask())).slot().number()
        == index.slot().number();
  }

  static RegionState of(
      Stored.Header header,
      Definitions definitions,
      int storedVersion,
      IntFunction<Hints> hintsOfSlot) {
    List<LiveIndex> indexes = new ArrayList<>();
    for (Stored.Header.Slot slot : header.getSlotsList()) {
      Definitions.Defined definition = definitions.indexes().get(indexes.size());
      indexes.add(
          new LiveIndex(
              definition,
              1L << indexes.size(),
              new Slot(
                  Messages.range(header.getRegion()),
                  header.getAnchor().toByteArray(),
                  header.getParentAnchor().toByteArray(),
                  slot.getNumber()),
              slot.hasWatermark() ? slot.getWatermark().toByteArray() : null,
              slot.getRowsBuilt(),
              slot.getFingerprint() == definition.getRecheckFingerprint(),
              hintsOfSlot.apply(slot.getNumber())));
    }
    return new RegionState(header, indexes, storedVersion);
  }
}
