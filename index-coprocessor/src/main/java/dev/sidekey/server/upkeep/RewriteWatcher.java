package dev.sidekey.server.upkeep;

import dev.sidekey.server.entry.Version;
import dev.sidekey.server.hbase.Activity;
import dev.sidekey.server.hbase.ChecksumScanner;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.server.store.Keyspace;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.ScanOptions;
import org.apache.hadoop.hbase.regionserver.ScannerContext;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionRequest;
import org.jspecify.annotations.Nullable;

/**
 * Stands on both sides of the other observers in a flush or a compaction. They get no entries to
 * rewrite, and if they drop or change indexed cells, the indexes on those are rebuilt. A {@code
 * compaction} of null stands for a flush.
 */
public final class RewriteWatcher {
  /** From the first hook to the last, which one thread calls in turn. */
  private static final ThreadLocal<@Nullable Input> INPUT = new ThreadLocal<>();

  private static final InternalScanner NO_CELLS =
      new InternalScanner() {
        @Override
        public boolean next(List<Cell> output, ScannerContext limits) {
          return false;
        }

        @Override
        public void close() {}
      };

  private final IndexedRegion region;

  /** {@code checksum} is set once the scanner of a data family has been read to its end. */
  private record Input(InternalScanner scanner, AtomicReference<@Nullable Long> checksum) {}

  public RewriteWatcher(IndexedRegion region) {
    this.region = region;
  }

  /** After the other observers have set the {@code options} for reading {@code store}. */
  public void checkOptions(
      @Nullable CompactionRequest compaction, Store store, ScanOptions options) {
    byte[] family = store.getColumnFamilyDescriptor().getName();
    if (Arrays.equals(family, Keyspace.FAMILY)) {
      options.setTTL(Long.MAX_VALUE);
      options.setMaxVersions(1);
    } else if (region.host().family(family).isNarrowedBy(options)) {
      invalidate(compaction, family);
    }
  }

  /** Before the other observers' {@code hookName}; returns the scanner that they get. */
  public InternalScanner wrapInput(String hookName, Store store, InternalScanner scanner) {
    INPUT.remove();
    byte[] family = store.getColumnFamilyDescriptor().getName();
    boolean isIndexFamily = Arrays.equals(family, Keyspace.FAMILY);
    if (!region.host().getOtherObservers().overrides(hookName)
        || (!isIndexFamily && region.definitions().getReaders(family) == 0)) {
      return scanner;
    }
    Input input = new Input(scanner, new AtomicReference<>());
    INPUT.set(input);
    return isIndexFamily
        ? NO_CELLS
        : new ChecksumScanner(scanner, cell -> isIndexed(family, cell), input.checksum::set);
  }

  /** After the other observers, which returned {@code scanner}; returns the one to write. */
  public InternalScanner wrapOutput(
      @Nullable CompactionRequest compaction, Store store, InternalScanner scanner)
      throws IOException {
    Input input = INPUT.get();
    INPUT.remove();
    byte[] family = store.getColumnFamilyDescriptor().getName();
    if (input == null) {
      return scanner;
    }
    if (Arrays.equals(family, Keyspace.FAMILY)) {
      scanner.close();
      return input.scanner;
    }
    return new ChecksumScanner(
        scanner,
        cell -> isIndexed(family, cell),
        checksum -> {
          if (!Objects.equals(input.checksum.get(), checksum)) {
            invalidate(compaction, family);
          }
        });
  }

  private void invalidate(@Nullable CompactionRequest compaction, byte[] family) {
    region.beginFileChange(
        compaction == null ? Activity.Operation.FLUSH : Activity.Operation.COMPACTION,
        family,
        region.host().family(family).watchCommit(compaction));
  }

  private boolean isIndexed(byte[] family, Cell cell) {
    return region.definitions().families().stream()
        .filter(tracked -> Arrays.equals(tracked.name(), family))
        .flatMap(tracked -> tracked.cells().stream())
        .anyMatch(tracked ->
            Version.isFamilyMarker(cell) || CellUtil.matchingQualifier(cell, tracked.qualifier()));
  }
}
