package dev.sidekey.server.region;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.server.hbase.Family;
import dev.sidekey.server.hbase.HostRegion;
import dev.sidekey.server.hbase.StoreCursor;
import dev.sidekey.server.store.Keyspace;
import dev.sidekey.wire.Messages;
import dev.sidekey.wire.Stored;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides, when a region opens, which stored entries it may trust: its own, its parent's after a
 * split, or none. Whatever it cannot trust starts again in a new slot, with its watermark at the
 * start.
 */
record Recovery(HostRegion host, Definitions definitions) {
  /** The header to go on with, given the one that is stored in the region's own header row. */
  Stored.Header header(HeaderCells stored) throws IOException {
    boolean unbroken = host.custody().wasUnbroken();
    Stored.Header own = stored.ifTrusted();
    Stored.Header.Builder header;
    if (own != null
        && unbroken
        && own.getRegionId() == host.info().getRegionId()
        && Messages.range(own.getRegion()).equals(host.keys())) {
      header = own.toBuilder();
    } else {
      Stored.Header parent = unbroken ? parentHeader() : null;
      header =
          parent == null
              ? Stored.Header.newBuilder()
              : parent.toBuilder().setParentAnchor(parent.getAnchor());
      header
          .setRegion(Messages.of(host.keys()))
          .setRegionId(host.info().getRegionId())
          .setAnchor(Messages.wrap(Keyspace.newAnchor(host.keys())));
    }
    List<Stored.Header.Slot> known = List.copyOf(header.getSlotsList());
    header.setEncodedName(host.info().getEncodedName()).clearSlots();
    for (Definitions.Defined index : definitions.indexes()) {
      header.addSlots(slot(index, known, header));
    }
    return header.build();
  }

  /**
   * A split gives both daughters references to all of the parent's index files; see the split
   * policy.
   */
  private Stored.@Nullable Header parentHeader() throws IOException {
    Family family = host.family(Keyspace.FAMILY);
    String parentName = family.soleParent();
    if (parentName == null
        || !Catalog.SPLIT_POLICY.equals(host.table().getRegionSplitPolicyClassName())) {
      return null;
    }
    try (StoreCursor cells = family.at(Long.MAX_VALUE, false).parentFiles()) {
      Stored.Header parent = HeaderCells.readFirst(cells).ifTrusted();
      boolean usable =
          parent != null
              && parent.getEncodedName().equals(parentName)
              && host.keys().equals(Messages.range(parent.getRegion()).intersect(host.keys()));
      return usable ? parent : null;
    }
  }

  private Stored.Header.Slot slot(
      Definitions.Defined index, List<Stored.Header.Slot> known, Stored.Header.Builder header) {
    // No row has an entry then. Not trusting the old slot covers a family dropped and added again.
    if (host.family(index.format().keyColumns().get(0).familyBytes()).isEmpty()
        && !header.getAnchor().isEmpty()) {
      return newSlot(index, header).clearWatermark().build();
    }
    for (Stored.Header.Slot slot : known) {
      if ((slot.getFingerprint() == index.fingerprint()
              || slot.getFingerprint() == index.getRecheckFingerprint())
          && !header.getAnchor().isEmpty()) {
        return withinRegion(slot);
      }
    }
    return newSlot(index, header).build();
  }

  private Stored.Header.Slot withinRegion(Stored.Header.Slot slot) {
    byte[] watermark = slot.getWatermark().toByteArray();
    if (!slot.hasWatermark() || host.keys().contains(watermark)) {
      return slot;
    }
    return host.keys().endsAfter(watermark)
        ? slot.toBuilder().setWatermark(Messages.wrap(host.keys().from())).clearRowsBuilt().build()
        : slot.toBuilder().clearWatermark().build();
  }

  /** Takes the next slot number from {@code header}. */
  static Stored.Header.Slot.Builder newSlot(
      Definitions.Defined index, Stored.Header.Builder header) {
    int number = header.getNextSlot();
    header.setNextSlot(number + 1);
    return Stored.Header.Slot.newBuilder()
        .setIndexId(index.id())
        .setNumber(number)
        .setFingerprint(index.getRecheckFingerprint())
        .setWatermark(header.getRegion().getFrom());
  }
}
