package dev.sidekey.server.store;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.hbase.CellSource;
import dev.sidekey.server.hbase.CompactionOutput;
import dev.sidekey.server.hbase.Internals;
import dev.sidekey.server.pack.Pack;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.ScannerContext;
import org.jspecify.annotations.Nullable;

/**
 * What a compaction of the index family writes: the header, then each live index. All else goes:
 * dropped indexes, earlier generations, and rows that a split took away.
 *
 * <p>An index's packs are rewritten from the input's, and from the parent's runs if the input
 * refers to them. The loose run is merged in as well if that is safe, and otherwise passes through.
 */
public final class Packer extends CompactionOutput {
  private final CellSource input;
  private final Deque<Slot> slots;
  private final boolean mergeLoose;
  private final long now;
  private final Consumer<Slot> onDamage;
  private @Nullable ByteRange passing;
  private @Nullable IndexCursor packing;

  /** {@code mergeLoose} needs input that has the oldest files, and that every reader sees whole. */
  public Packer(
      InternalScanner scanner,
      CellSource input,
      ByteRange regionKeys,
      List<Slot> live,
      boolean mergeLoose,
      Consumer<Slot> onDamage) {
    super(scanner);
    this.input = input;
    this.slots =
        new ArrayDeque<>(live.stream().sorted(Comparator.comparingInt(Slot::number)).toList());
    this.mergeLoose = mergeLoose;
    this.now = Internals.now();
    this.onDamage = onDamage;
    this.passing = ByteRange.only(Keyspace.headerRow(regionKeys));
  }

  @Override
  public boolean next(List<Cell> output, ScannerContext limits) throws IOException {
    if (passing != null) {
      passing = passOn(passing, output, limits) ? passing : null;
      return true;
    }
    Slot slot = slots.peekFirst();
    if (slot == null) {
      return false;
    }
    try {
      if (packing == null) {
        packing = slot.open(input, mergeLoose);
        packing.seek(ByteRange.ALL);
        passing = mergeLoose ? null : slot.looseRows();
      } else if (!addPack(slot, packing, output)) {
        packing.close();
        packing = null;
        slots.removeFirst();
      }
    } catch (RefusedException damaged) {
      onDamage.accept(slot);
      throw damaged;
    }
    return true;
  }

  private boolean addPack(Slot slot, IndexCursor entries, List<Cell> output) throws IOException {
    List<Entry> members = new ArrayList<>(Pack.MAX_ENTRIES);
    int weight = 0;
    Entry entry;
    do {
      entry = entries.next();
      if (entry != null && !entry.hasExpiredBy(now)) {
        members.add(entry);
        weight += entry.weight();
      }
    } while (entry != null && members.size() < Pack.MAX_ENTRIES && weight < Pack.MAX_WEIGHT);
    if (!members.isEmpty()) {
      output.add(slot.packCell(members));
    }
    return entry != null;
  }

  @Override
  public void close() throws IOException {
    if (packing != null) {
      packing.close();
    }
    super.close();
  }
}
