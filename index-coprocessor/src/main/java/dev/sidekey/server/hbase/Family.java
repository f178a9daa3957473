package dev.sidekey.server.hbase;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.KeyValueScanner;
import org.apache.hadoop.hbase.regionserver.ScanOptions;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.StoreFileInfo;
import org.apache.hadoop.hbase.regionserver.StoreFileScanner;
import org.apache.hadoop.hbase.regionserver.StripeStoreEngine;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionRequest;
import org.jspecify.annotations.Nullable;

/** One column family of one region. */
public final class Family {
  private final HRegion region;
  private final HStore store;

  Family(HRegion region, HStore store) {
    this.region = region;
    this.store = store;
  }

  /** The cells up to {@code readPoint}. Each cursor sees the files that exist when it is opened. */
  public CellSource at(long readPoint, boolean cacheBlocks) {
    return new Source(null, readPoint, cacheBlocks);
  }

  public CellSource inputOf(CompactionRequest compaction) {
    return new Source(inputFiles(compaction), Long.MAX_VALUE, false);
  }

  public long bytes() {
    return store.getStorefilesSize() + memstoreBytes();
  }

  public long memstoreBytes() {
    return store.getMemStoreSize().getDataSize();
  }

  /** About how many cells it holds, old versions included. */
  public long cells() {
    return store.getMemStoreSize().getCellsCount()
        + withFiles(files ->
            files.stream()
                .mapToLong(file -> file.getReader().getEntries() / (file.isReference() ? 2 : 1))
                .sum());
  }

  public long fileBytes() {
    return store.getStorefilesSize();
  }

  /** The compaction of a stripe drops delete markers, even if it keeps the cells that they hide. */
  public boolean mayRestoreDeletedCells() {
    return store.getStoreEngine() instanceof StripeStoreEngine
        && store.getColumnFamilyDescriptor().getKeepDeletedCells() != KeepDeletedCells.FALSE;
  }

  public int getFileCount() {
    return store.getStorefilesCount();
  }

  /** Whether the family is encrypted, and has a file from before it was. */
  public boolean hasClearTextFiles() {
    return store.getColumnFamilyDescriptor().getEncryptionType() != null
        && withFiles(files ->
            files.stream()
                .map(file -> file.getReader().getHFileReader().getFileContext())
                .anyMatch(context -> context.getEncryptionContext().getCipher() == null));
  }

  /** Whether all its cells up to {@code sequenceId}, which must be visible, are in files. */
  public boolean hasFlushed(long sequenceId) {
    // The flushable size includes a snapshot that is being written.
    return (memstoreBytes() == 0 && store.getFlushableSize().getDataSize() == 0)
        || store.getMaxSequenceId().orElse(0) >= sequenceId;
  }

  /** Whether {@code options} make a flush or a compaction drop cells that the family keeps. */
  public boolean isNarrowedBy(ScanOptions options) {
    return options.getTTL() < store.getScanInfo().getTtl()
        || options.getMaxVersions() < store.getScanInfo().getMaxVersions()
        || options.getMinVersions() < store.getScanInfo().getMinVersions();
  }

  /** The size of the file that the last major compaction left, or 0. */
  public long majorCompactedBytes() {
    return withFiles(files ->
        files.stream()
            .filter(HStoreFile::isMajorCompactionResult)
            .mapToLong(file -> file.getReader().length())
            .sum());
  }

  public boolean isEmpty() {
    return store.getStorefilesCount() == 0 && memstoreBytes() == 0;
  }

  /** The encoded name of the one region that all files refer to, if there is such a region. */
  public @Nullable String soleParent() {
    Set<String> parents = new HashSet<>();
    for (HStoreFile file : store.getStorefiles()) {
      if (!file.isReference()) {
        return null;
      }
      parents.add(StoreFileInfo.getReferredToRegionAndFile(file.getPath().getName()).getFirst());
    }
    return parents.size() == 1 ? parents.iterator().next() : null;
  }

  public boolean hasParentFiles() {
    return store.getStorefiles().stream().anyMatch(HStoreFile::isReference);
  }

  /** Whether a compaction takes some of a parent's files and leaves others. */
  public boolean dividesParentFiles(CompactionRequest compaction) {
    Collection<HStoreFile> input = inputFiles(compaction);
    return input.stream().anyMatch(HStoreFile::isReference)
        && store.getStorefiles().stream()
            .anyMatch(file -> file.isReference() && !input.contains(file));
  }

  /**
   * Returns a test of whether a flush, or the {@code compaction}, that is running has committed.
   */
  public BooleanSupplier watchCommit(@Nullable CompactionRequest compaction) {
    if (compaction != null) {
      return () -> Collections.disjoint(store.getStorefiles(), inputFiles(compaction));
    }
    long flushedId = store.getMaxSequenceId().orElse(0);
    return () -> store.getMaxSequenceId().orElse(0) > flushedId;
  }

  /** Whether no file outside the compaction is older than one in it. */
  public boolean takesOldestFiles(CompactionRequest compaction) {
    Collection<HStoreFile> input = inputFiles(compaction);
    long newest = input.stream().mapToLong(HStoreFile::getMaxSequenceId).max().orElse(0);
    return store.getStorefiles().stream()
        .allMatch(file -> input.contains(file) || file.getMaxSequenceId() > newest);
  }

  /** Whether every open reader sees all that is in the compaction's files, or with null, in all. */
  public boolean isSeenByAllReaders(@Nullable CompactionRequest compaction) {
    long smallest = store.getSmallestReadPoint();
    return (compaction == null ? store.getStorefiles() : inputFiles(compaction))
        .stream().allMatch(file -> file.getMaxMemStoreTS() <= smallest);
  }

  /** Returns once all that was written before the call is in files. */
  public void flush() throws IOException {
    List<byte[]> families = List.of(store.getColumnFamilyDescriptor().getName());
    while (region.flushcache(families, false, FlushLifeCycleTracker.DUMMY).getResult()
        == HRegion.FlushResult.Result.CANNOT_FLUSH) {
      if (!region.isAvailable() || !region.areWritesEnabled()) {
        throw new NotServingRegionException(region + " is closing");
      }
      region.waitForFlushes();
    }
  }

  public void requestMajorCompaction(String why, Runnable whenOver) throws IOException {
    region.requestCompaction(
        store.getColumnFamilyDescriptor().getName(),
        why,
        Store.PRIORITY_USER,
        true,
        new CompactionLifeCycleTracker() {
          @Override
          public void completed() {
            whenOver.run();
          }
        });
  }

  private static List<HStoreFile> inputFiles(CompactionRequest compaction) {
    return compaction.getFiles().stream().map(HStoreFile.class::cast).toList();
  }

  /** The lock keeps the files from being compacted away and closed meanwhile. */
  private <T> T withFiles(Function<Collection<HStoreFile>, T> use) {
    store.getStoreEngine().readLock();
    try {
      return use.apply(store.getStorefiles());
    } finally {
      store.getStoreEngine().readUnlock();
    }
  }

  private final class Source implements CellSource {
    private final @Nullable List<HStoreFile> fixedFiles;
    private final long readPoint;
    private final boolean cacheBlocks;

    Source(@Nullable List<HStoreFile> fixedFiles, long readPoint, boolean cacheBlocks) {
      this.fixedFiles = fixedFiles;
      this.readPoint = readPoint;
      this.cacheBlocks = cacheBlocks;
    }

    @Override
    public StoreCursor all() throws IOException {
      return fixedFiles != null ? files() : new StoreCursor(store, liveScanners());
    }

    @Override
    public StoreCursor within(RowsInFile rows) throws IOException {
      if (fixedFiles != null) {
        return files();
      }
      List<KeyValueScanner> scanners = liveScanners();
      try {
        KeyValueScanner oldest = scanners.isEmpty() ? null : scanners.get(0);
        if (oldest != null
            && oldest.isFileScanner()
            && !rows.mayBeIn(oldest.getFilePath(), this::unlimitedScanner)) {
          scanners.remove(0).close();
        }
      } catch (IOException | RuntimeException e) {
        scanners.forEach(KeyValueScanner::close);
        throw e;
      }
      return new StoreCursor(store, scanners);
    }

    private List<KeyValueScanner> liveScanners() throws IOException {
      return VersionedCalls.openStoreScanners(store, cacheBlocks, readPoint);
    }

    private @Nullable StoreFileScanner unlimitedScanner(Path path) {
      return withFiles(files ->
              files.stream()
                  .filter(file -> file.getReader().getHFileReader().getPath().equals(path))
                  .findFirst()
                  .map(file -> file.getPreadScanner(cacheBlocks, Long.MAX_VALUE, 0, false)))
          .orElse(null);
    }

    @Override
    public StoreCursor files() {
      return open(file -> true, file -> file.getPreadScanner(cacheBlocks, readPoint, 0, false));
    }

    @Override
    public StoreCursor parentFiles() {
      return open(HStoreFile::isReference, this::wholeFile);
    }

    private StoreFileScanner wholeFile(HStoreFile file) {
      HFile.Reader whole = file.getReader().getHFileReader();
      return VersionedCalls.createStoreFileScanner(
          file.getReader(),
          whole.getScanner(store.getReadOnlyConfiguration(), cacheBlocks, true),
          readPoint);
    }

    private StoreCursor open(
        Predicate<HStoreFile> wanted, Function<HStoreFile, StoreFileScanner> scannerOf) {
      return withFiles(current -> {
        List<HStoreFile> files = new ArrayList<>(fixedFiles == null ? current : fixedFiles);
        files.removeIf(wanted.negate());
        files.sort(Comparator.comparingLong(HStoreFile::getMaxSequenceId));
        List<StoreFileScanner> scanners = new ArrayList<>(files.size());
        files.forEach(file -> scanners.add(scannerOf.apply(file)));
        return new StoreCursor(store, scanners);
      });
    }
  }
}
