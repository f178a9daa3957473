package dev.sidekey.server.hbase;

import dev.sidekey.bytes.ByteRange;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.hadoop.hbase.client.PackagePrivateFieldAccessor;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.HRegion;

/** One moment of a region. Flushes and compactions keep what it needs until it is closed. */
public final class Snapshot implements Closeable {
  /**
   * Opening a scanner only to register its read point would cost a small query a tenth of its time.
   */
  private static final PrivateField READ_POINTS =
      new PrivateField(HRegion.class, "scannerReadPoints", Map.class);

  private final HRegion region;
  private final Closeable open;
  private final long readPoint;

  /** Takes the current read point, unless {@code pinned} is that of a scanner which is open. */
  Snapshot(HRegion region, Closeable open, OptionalLong pinned) {
    this.region = region;
    this.open = open;
    // A flush that misses this entry took its own point earlier, so none is above the one read
    // next.
    getReadPoints().put(this, pinned.orElseGet(region.getMVCC()::getReadPoint));
    this.readPoint = pinned.orElseGet(region.getMVCC()::getReadPoint);
  }

  public long readPoint() {
    return readPoint;
  }

  /** Reads rows by key, with the columns and the filter of {@code template}. */
  public RowFetcher fetcher(Scan template) {
    return new RowFetcher(this, region, template);
  }

  /**
   * Reads the rows of {@code keys} in order, with the columns and the filter of {@code template}.
   */
  public RowScanner scanner(Scan template, ByteRange keys) throws IOException {
    Scan scan =
        new Scan()
            .setFamilyMap(template.getFamilyMap())
            .setFilter(template.getFilter())
            .setCacheBlocks(template.getCacheBlocks())
            .setReadType(Scan.ReadType.PREAD)
            .withStartRow(keys.from());
    // In this form, HBase lets Bloom filters rule files out.
    if (keys.isSingleValue()) {
      scan.withStopRow(keys.from(), true);
    } else {
      scan.withStopRow(keys.to());
    }
    PackagePrivateFieldAccessor.setMvccReadPoint(scan, readPoint());
    return new RowScanner(region.getScanner(scan));
  }

  @Override
  public void close() throws IOException {
    getReadPoints().remove(this);
    open.close();
  }

  @SuppressWarnings("unchecked") // its keys are scanners, but HBase reads only its values
  private Map<Object, Long> getReadPoints() {
    return (Map<Object, Long>) READ_POINTS.get(region);
  }
}
