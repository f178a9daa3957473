package dev.sidekey.server.write;

import dev.sidekey.catalog.Setting;
import dev.sidekey.server.hbase.HostRegion;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.shaded.guava.primitives.Longs;
import java.util.concurrent.TimeUnit;

/**
 * Sets a region's mini-batch size so that the index cells of one mini-batch take a small part of
 * {@link Setting#MAX_WRITE_BYTES}. It never exceeds the size that the table is configured with.
 */
final class MiniBatchSizer {
  private static final int TYPICAL_CELL_BYTES = 200;

  /** After a refusal the size stays small for this long, so that the client's retry fits. */
  private static final long GROWTH_DELAY_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final HostRegion host;
  private final int configuredSize;
  private final long targetBytes;
  private volatile long nextGrowthNanos = System.nanoTime();

  /** Starts from a size that fits if every operation replaces as many entries as a row can have. */
  MiniBatchSizer(IndexedRegion region, long targetBytes) {
    this.host = region.host();
    this.configuredSize = host.getMiniBatchSize() > 0 ? host.getMiniBatchSize() : Integer.MAX_VALUE;
    this.targetBytes = targetBytes;
    long maxEntries = host.settings().get(Setting.MAX_ENTRIES_PER_ROW);
    long entryCount =
        region.definitions().indexes().stream()
            .mapToLong(index -> index.format().index().isOnElements() ? maxEntries : 1)
            .sum();
    setSize(getFittingSize(1, 2 * entryCount * TYPICAL_CELL_BYTES));
  }

  /**
   * Adapts the size to a mini-batch of {@code operationCount} whose index cells took {@code bytes}.
   */
  void noteWritten(int operationCount, long bytes) {
    int size = host.getMiniBatchSize();
    if (bytes > targetBytes) {
      setSize(Math.min(size, getFittingSize(operationCount, bytes)));
    } else if (operationCount >= size && System.nanoTime() - nextGrowthNanos >= 0) {
      setSize(Math.min(2L * size, getFittingSize(operationCount, bytes)));
    }
  }

  /**
   * Adapts it to one that was refused when {@code rowCount} of its rows had taken {@code bytes}.
   */
  void noteRefused(int rowCount, long bytes) {
    nextGrowthNanos = System.nanoTime() + GROWTH_DELAY_NANOS;
    setSize(Math.min(host.getMiniBatchSize() / 2, getFittingSize(rowCount, bytes)));
  }

  private long getFittingSize(int operationCount, long bytes) {
    return targetBytes * operationCount / Math.max(1, bytes);
  }

  private void setSize(long size) {
    host.setMiniBatchSize((int) Longs.constrainToRange(size, 1, configuredSize));
  }
}
