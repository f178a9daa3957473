package dev.sidekey.server.hbase;

import dev.sidekey.shaded.guava.hash.Hashing;
import java.io.IOException;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.ScannerContext;
import org.apache.hadoop.hbase.regionserver.Shipper;

/** Passes on the cells of a flush or a compaction, and sums the hashes of some of them. */
public final class ChecksumScanner implements InternalScanner, Shipper {
  private final InternalScanner input;
  private final Predicate<Cell> isIncluded;
  private final LongConsumer onEnd;
  private long checksum;

  /** {@code onEnd} gets the checksum if {@code input} is read to its end. */
  public ChecksumScanner(InternalScanner input, Predicate<Cell> isIncluded, LongConsumer onEnd) {
    this.input = input;
    this.isIncluded = isIncluded;
    this.onEnd = onEnd;
  }

  @Override
  public boolean next(List<Cell> output, ScannerContext limits) throws IOException {
    int start = output.size();
    boolean hasMore = input.next(output, limits);
    for (Cell cell : output.subList(Math.min(start, output.size()), output.size())) {
      if (isIncluded.test(cell)) {
        checksum +=
            Hashing.farmHashFingerprint64()
                .hashBytes(KeyValueUtil.copyToNewByteArray(cell))
                .asLong();
      }
    }
    if (!hasMore) {
      onEnd.accept(checksum);
    }
    return hasMore;
  }

  @Override
  public void shipped() throws IOException {
    if (input instanceof Shipper blocks) {
      blocks.shipped();
    }
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
