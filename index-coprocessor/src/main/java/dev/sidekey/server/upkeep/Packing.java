package dev.sidekey.server.upkeep;

import dev.sidekey.server.hbase.Family;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.server.region.LiveIndex;
import dev.sidekey.server.region.RegionState;
import dev.sidekey.server.store.Packer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionRequest;
import org.jspecify.annotations.Nullable;

/** Asks for the compactions that pack the index family, and takes part in them. */
public final class Packing {
  /** Loose entries may take half of what the packed ones do, and in a small index, this much. */
  private static final long NEGLIGIBLE_BYTES = 64 << 10;

  /** Flushing ahead of HBase, and the packing that follows, get about a twentieth of one core. */
  private static final long REST_NANOS_PER_PACKED_BYTE = 4000;

  /** With this many files, compactions are not keeping up, and flushing early would add to them. */
  private static final int MAX_FILES_FOR_EARLY_FLUSH = 6;

  /** HBase drops queued requests without notice when compactions are switched off. */
  private static final long REQUEST_TIMEOUT_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** When the server may next flush an index family ahead of HBase. */
  private static final AtomicLong NEXT_FLUSH_NANOS = new AtomicLong(System.nanoTime());

  private final IndexedRegion region;
  private final AtomicBoolean requested = new AtomicBoolean();

  /** Set while garbage, or a loose run that passed through a major compaction, awaits a packing. */
  private volatile boolean owed;

  private @Nullable Long turnNanos;
  private long requestNanos;

  public Packing(IndexedRegion region) {
    this.region = region;
  }

  long step(RegionState state) throws IOException {
    Family family = region.indexFamily();
    if (region.takeGarbageNotice()) {
      owed = true;
    }
    boolean mayCompact = region.host().isCompactionEnabled();
    if (!mayCompact || System.nanoTime() - requestNanos > REQUEST_TIMEOUT_NANOS) {
      requested.set(false);
    }
    long packed = family.majorCompactedBytes();
    long allowed = Math.max(packed / 2, NEGLIGIBLE_BYTES);
    if (family.bytes() - packed > allowed
        && family.memstoreBytes() > NEGLIGIBLE_BYTES
        && family.getFileCount() < MAX_FILES_FOR_EARLY_FLUSH
        && mayCompact) {
      flushInTurn(family, packed);
    } else {
      turnNanos = null;
    }
    boolean due =
        owed
            || family.hasParentFiles()
            || family.hasClearTextFiles()
            || family.fileBytes() - packed > allowed;
    if (due
        && mayCompact
        && family.fileBytes() > 0
        && family.isSeenByAllReaders(null)
        && requested.compareAndSet(false, true)) {
      requestNanos = System.nanoTime();
      try {
        family.requestMajorCompaction("Sidekey packs its entries", () -> requested.set(false));
      } catch (IOException | RuntimeException e) {
        requested.set(false);
        throw e;
      }
    }
    return Chore.IDLE;
  }

  /**
   * A loose entry is ten times the size of a packed one, so a memstore that HBase finds small can
   * outweigh all the packs.
   */
  private void flushInTurn(Family family, long packedBytes) throws IOException {
    long now = System.nanoTime();
    if (turnNanos == null) {
      long rest = (packedBytes + family.memstoreBytes() / 4) * REST_NANOS_PER_PACKED_BYTE;
      turnNanos =
          NEXT_FLUSH_NANOS.updateAndGet(next -> (next - now > 0 ? next : now) + rest) - rest;
    }
    if (now - turnNanos >= 0) {
      turnNanos = null;
      family.flush();
    }
  }

  /**
   * What a compaction of the index family is to write. If this throws, the files stay as they are.
   */
  public InternalScanner rewrite(InternalScanner scanner, CompactionRequest compaction)
      throws IOException {
    Family family = region.indexFamily();
    region.sync();
    RegionState state = region.state();
    if (state.isForeign()) {
      return scanner;
    }
    if (family.dividesParentFiles(compaction) && !state.header().getParentAnchor().isEmpty()) {
      throw new IOException(
          "Sidekey must compact all index files that "
              + region.host()
              + " inherited at once, and has asked for that");
    }
    region.getCompactionCount().incrementAndGet();
    boolean hasOldest = family.takesOldestFiles(compaction);
    boolean mergeLoose = hasOldest && family.isSeenByAllReaders(compaction);
    if (hasOldest) {
      owed = !mergeLoose;
    }
    List<LiveIndex> live = state.holdsEntries() ? state.indexes() : List.of();
    return new Packer(
        scanner,
        family.inputOf(compaction),
        region.host().keys(),
        live.stream().map(LiveIndex::slot).toList(),
        mergeLoose,
        damaged ->
            live.stream()
                .filter(index -> index.slot().equals(damaged))
                .forEach(region::reportDamage));
  }
}
