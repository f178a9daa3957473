package dev.sidekey.server.region;

import static java.util.Objects.requireNonNull;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.server.hbase.Activities;
import dev.sidekey.server.hbase.Activity;
import dev.sidekey.server.hbase.Family;
import dev.sidekey.server.hbase.HostRegion;
import dev.sidekey.server.hbase.Internals;
import dev.sidekey.server.hbase.Snapshot;
import dev.sidekey.server.hbase.StoreCursor;
import dev.sidekey.server.store.IndexCursor;
import dev.sidekey.server.store.Keyspace;
import dev.sidekey.shaded.guava.base.Suppliers;
import dev.sidekey.wire.Messages;
import dev.sidekey.wire.Protocol;
import dev.sidekey.wire.Stored;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A region with Sidekey in it: its current {@link RegionState}, and the changes to that. A change
 * is durable before it is published, and the header is durable before anything else is written.
 */
public final class IndexedRegion {
  private static final Logger LOG = LoggerFactory.getLogger(IndexedRegion.class);

  private final HostRegion host;
  private final Runnable wakeUpkeep;
  private final Metrics metrics;
  private final Supplier<Definitions> definitions;
  private final ReentrantLock changing = new ReentrantLock();
  private final Map<Integer, Hints> hintsBySlot = new ConcurrentHashMap<>();
  private final Set<Integer> damagedSlots = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean hasGarbage = new AtomicBoolean();
  private final FileChanges fileChanges = new FileChanges();
  private final Activities rowProcessors = new Activities();
  private final AtomicLong compactionCount = new AtomicLong();
  private volatile @Nullable RegionState state;
  private volatile boolean synced;

  /** {@code wakeUpkeep} is told when there is background work. */
  public IndexedRegion(HostRegion host, Runnable wakeUpkeep) {
    this.host = host;
    this.wakeUpkeep = wakeUpkeep;
    this.metrics = new Metrics(host.metricRegistry());
    // Not before the region has opened: the other coprocessors are still being loaded.
    this.definitions =
        Suppliers.memoize(() ->
            new Definitions(
                host.table(),
                family ->
                    host.hasVisibilityLabels() || host.family(family).mayRestoreDeletedCells()));
  }

  public HostRegion host() {
    return host;
  }

  public Metrics metrics() {
    return metrics;
  }

  public Definitions definitions() {
    return definitions.get();
  }

  public Family indexFamily() {
    return host.family(Keyspace.FAMILY);
  }

  public long dataBytes() {
    return host.dataFamilies().stream().mapToLong(Family::bytes).sum();
  }

  public FileChanges getFileChanges() {
    return fileChanges;
  }

  /**
   * The running row processors that may yet write rows without a WAL edit, and so without a hook.
   */
  public Activities getRowProcessors() {
    return rowProcessors;
  }

  /** Grows whenever a compaction of the index family starts. */
  public AtomicLong getCompactionCount() {
    return compactionCount;
  }

  public void wakeUpkeep() {
    wakeUpkeep.run();
  }

  /** Whether slots were given up since the last call, so that a compaction would free space. */
  public boolean takeGarbageNotice() {
    return hasGarbage.getAndSet(false);
  }

  /** Validates the header on first use. */
  public RegionState state() throws IOException {
    RegionState known = state;
    if (known != null) {
      return known;
    }
    try (Closeable locked = lock()) {
      if (state == null) {
        state = load();
      }
      return state;
    }
  }

  /** The indexes that hold entries, as far as memory knows them. */
  List<LiveIndex> knownIndexes() {
    RegionState known = state;
    return known == null || !known.holdsEntries() ? List.of() : known.indexes();
  }

  /** Makes sure that the header is durable. Call it holding no lock of the write path. */
  public void sync() throws IOException {
    if (!synced) {
      change(header -> {});
    }
  }

  /**
   * The recovery path: the indexes in {@code mask} start again in new slots, and are built anew.
   */
  public void rebuild(long mask) throws IOException {
    change(header -> renewSlots(header, mask));
  }

  /**
   * Like {@link #rebuild}, for hooks in which the region cannot be written to. Until the new header
   * is durable, an opening rebuilds every index.
   */
  public void invalidate(long mask) {
    changing.lock();
    try {
      host.custody().revoke();
      RegionState current = state;
      if (current != null) {
        Stored.Header.Builder header = current.header().toBuilder();
        renewSlots(header, mask);
        synced = false;
        publish(current, header.build());
      }
    } finally {
      changing.unlock();
    }
  }

  /** Invalidates the indexes that read a {@code family} whose files {@code operation} changes. */
  public void beginFileChange(
      Activity.Operation operation, byte[] family, BooleanSupplier isCommitted) {
    long mask = definitions().getReaders(family);
    if (mask != 0) {
      LOG.info(
          "A {} changes family {} of {} in a way that no hook shows; rebuilding its indexes",
          operation,
          Bytes.toStringBinary(family),
          host);
      fileChanges.getRunning().begin(operation).setCompletionCheck(isCommitted);
      invalidate(mask);
    }
  }

  /** Lets the slot of {@code index} hold recheck entries from now on. */
  public void allowRechecks(LiveIndex index) throws IOException {
    int position = Long.numberOfTrailingZeros(index.mask());
    change(header ->
        header.setSlots(
            position,
            header.getSlots(position).toBuilder()
                .setFingerprint(index.definition().getRecheckFingerprint())));
  }

  /** Has the upkeep rebuild an index whose stored entries cannot be read. */
  public void reportDamage(LiveIndex index) {
    if (damagedSlots.add(index.slot().number())) {
      LOG.warn("Index {} is damaged in {}, and will be rebuilt", index.name(), host);
      wakeUpkeep();
    }
  }

  public long countRows(LiveIndex index, UnsureRows rows) throws IOException {
    if (!rows.mayExist()) {
      return 0;
    }
    try (Snapshot snapshot = host.snapshot();
        IndexCursor cursor = index.slot().open(indexFamily().at(snapshot.readPoint(), true))) {
      return cursor.count(ByteRange.only(rows.getValues()), Long.MAX_VALUE, entry -> true);
    } catch (RefusedException damaged) {
      reportDamage(index);
      throw damaged;
    }
  }

  public void rebuildDamaged() throws IOException {
    rebuild(
        state().indexes().stream()
            .filter(index -> damagedSlots.contains(index.slot().number()))
            .mapToLong(LiveIndex::mask)
            .sum());
  }

  /** Records that {@code rows} more rows are indexed, up to {@code watermark}; with null, all. */
  public void raiseWatermark(List<LiveIndex> built, byte @Nullable [] watermark, int rows)
      throws IOException {
    change(header -> {
      for (LiveIndex index : built) {
        int place = Long.numberOfTrailingZeros(index.mask());
        Stored.Header.Slot.Builder slot =
            header.getSlots(place).toBuilder().setRowsBuilt(index.rowsBuilt() + rows);
        if (slot.getNumber() == index.slot().number()) {
          header.setSlots(
              place,
              watermark == null
                  ? slot.clearWatermark()
                  : slot.setWatermark(Messages.wrap(watermark)));
        }
      }
    });
  }

  /** Takes, renews or gives up the lease on changing the table's indexes. Says if it was free. */
  public boolean lease(long holder, boolean release) throws IOException {
    try (Closeable locked = lock()) {
      Stored.Header current = state().header();
      long now = Internals.now();
      boolean free = current.getLeaseHolder() == holder || current.getLeaseExpiry() < now;
      if (free) {
        change(header ->
            header
                .setLeaseHolder(holder)
                .setLeaseExpiry(release ? 0 : now + Protocol.LEASE_MILLIS));
      }
      return free;
    }
  }

  /** Once the stores are open, at least once. It writes nothing to the region. */
  public void opened() {
    host.custody().afterOpen(indexFamily().soleParent());
    Metrics.opened(this);
  }

  /** Gives back the memory that is counted against the server. */
  public void closed() {
    Metrics.closed(this);
    hintsBySlot.values().forEach(hints -> hints.values().drop());
  }

  private RegionState load() throws IOException {
    // HBase skips postOpen if an earlier observer throws there.
    opened();
    HeaderCells stored;
    try (StoreCursor cells = indexFamily().at(Long.MAX_VALUE, false).all()) {
      stored =
          Keyspace.stem(host.keys()) == null
              ? HeaderCells.NONE
              : HeaderCells.read(cells, Keyspace.headerRow(host.keys()));
    }
    if (stored.version() != HeaderCells.VERSION) {
      LOG.warn(
          "The indexes of {} have format {}, and this server knows only {}; leaving them alone",
          host,
          stored.version(),
          HeaderCells.VERSION);
    }
    Stored.Header header = new Recovery(host, definitions()).header(stored);
    Stored.Header before = stored.header();
    synced = header.equals(stored.ifTrusted());
    hasGarbage.set(
        before != null
            && !(before.getAnchor().equals(header.getAnchor())
                && header.getSlotsList().containsAll(before.getSlotsList())));
    return RegionState.of(header, definitions(), stored.version(), slot -> hints(slot, false));
  }

  private void renewSlots(Stored.Header.Builder header, long mask) {
    for (int place = 0; place < header.getSlotsCount(); place++) {
      if ((mask & (1L << place)) != 0) {
        header.setSlots(place, Recovery.newSlot(definitions().indexes().get(place), header));
      }
    }
  }

  private void change(Consumer<Stored.Header.Builder> edit) throws IOException {
    try (Closeable locked = lock()) {
      RegionState current = state();
      Stored.Header.Builder edited = current.header().toBuilder();
      edit.accept(edited);
      Stored.Header next = edited.build();
      if (synced && next.equals(current.header())) {
        return;
      }

      // Should the write fail, nobody knows which header is stored.
      synced = false;
      if (!next.getAnchor().isEmpty() && !host.isReadOnly()) {
        HeaderCells cells =
            new HeaderCells(
                current.isForeign() ? null : next, HeaderCells.VERSION, current.isForeign());
        host.getInternalOperations()
            .write(() -> cells.toCells(Keyspace.headerRow(host.keys())), Durability.SYNC_WAL);
        host.custody().claim();
      }
      publish(current, next);
      synced = true;
    }
  }

  private void publish(RegionState current, Stored.Header next) {
    state = RegionState.of(next, definitions(), current.storedVersion(), slot -> hints(slot, true));
    if (next.getNextSlot() != current.header().getNextSlot()) {
      forgetOldSlots(next);
    }
  }

  private void forgetOldSlots(Stored.Header header) {
    for (Integer number : List.copyOf(hintsBySlot.keySet())) {
      if (header.getSlotsList().stream().noneMatch(slot -> slot.getNumber() == number)) {
        requireNonNull(hintsBySlot.remove(number)).values().drop();
      }
    }
    hasGarbage.set(true);
    wakeUpkeep();
  }

  private Hints hints(int slot, boolean isNew) {
    return hintsBySlot.computeIfAbsent(slot, number -> new Hints(isNew));
  }

  /** The region's lock comes first, as it does for the writers that wait for ours. */
  private Closeable lock() throws IOException {
    Closeable open = host.keepOpen();
    changing.lock();
    return () -> {
      changing.unlock();
      open.close();
    };
  }
}
