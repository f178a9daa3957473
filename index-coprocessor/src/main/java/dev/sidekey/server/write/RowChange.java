package dev.sidekey.server.write;

import dev.sidekey.server.entry.Version;
import dev.sidekey.server.region.Definitions;
import dev.sidekey.shaded.guava.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.jspecify.annotations.Nullable;

/** What one mini-batch does to one row, and which indexes that touches. */
final class RowChange {
  /** By tracked cell, the versions that bear on it. */
  private final List<@Nullable List<Version>> pending = new ArrayList<>();

  long touched;

  RowChange(long touched) {
    this.touched = touched;
  }

  /** Call it in the order in which HBase applies the cells. */
  void add(Definitions.TrackedCell tracked, Cell cell, long ownExpiry) {
    touched |= tracked.readers();
    while (pending.size() <= tracked.number()) {
      pending.add(null);
    }
    List<Version> versions = pending.get(tracked.number());
    if (versions == null) {
      versions = new ArrayList<>(1);
      pending.set(tracked.number(), versions);
    }
    versions.add(new Version(cell, Version.PENDING, ownExpiry));
  }

  /** Whether it only asks for the row's entries to be worked out again. */
  boolean writesNothing() {
    return pending.isEmpty();
  }

  /** The last written first. */
  List<Version> pending(Definitions.TrackedCell tracked) {
    List<Version> versions =
        tracked.number() < pending.size() ? pending.get(tracked.number()) : null;
    return versions == null ? List.of() : versions.size() == 1 ? versions : Lists.reverse(versions);
  }
}
