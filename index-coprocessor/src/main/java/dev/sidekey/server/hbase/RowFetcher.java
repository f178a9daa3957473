package dev.sidekey.server.hbase;

import dev.sidekey.bytes.ByteRange;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.jspecify.annotations.Nullable;

/** Reads rows by key, fastest if the keys ascend. A row's cells are valid until the next call. */
public final class RowFetcher implements Closeable {
  private final Snapshot snapshot;
  private final HRegion region;
  private final Scan template;

  /** Empty if HBase must read every row. */
  private final List<PlainRows> families = new ArrayList<>();

  private @Nullable RowScanner scanner;
  private byte @Nullable [] previous;

  RowFetcher(Snapshot snapshot, HRegion region, Scan template) {
    this.snapshot = snapshot;
    this.region = region;
    this.template = template;
  }

  /** The row's cells, if any. */
  public List<Cell> fetch(byte[] row) throws IOException {
    closeScanner();
    // Seeking back will not do: on a split's lower half, a scanner that has ended stays so.
    if (previous == null || Arrays.compareUnsigned(row, previous) <= 0) {
      reopenFamilies();
    }
    previous = row;
    List<Cell> cells = new ArrayList<>();
    boolean plain = !families.isEmpty();
    for (PlainRows family : families) {
      plain = plain && family.read(row, cells);
    }
    if (plain) {
      return cells;
    }
    // One scanner for many rows would run on past a row that is hidden.
    scanner = snapshot.scanner(template, ByteRange.only(row));
    return scanner.next();
  }

  private void reopenFamilies() throws IOException {
    close();
    if (template.hasFilter()) {
      return;
    }
    for (Map.Entry<byte[], NavigableSet<byte[]>> family : template.getFamilyMap().entrySet()) {
      HStore store = region.getStore(family.getKey());
      if (!PlainRows.suits(store)) {
        close();
        return;
      }
      families.add(
          new PlainRows(
              new Family(region, store).at(snapshot.readPoint(), template.getCacheBlocks()).all(),
              family.getValue(),
              store.getScanInfo().getTtl()));
    }
  }

  private void closeScanner() throws IOException {
    if (scanner != null) {
      scanner.close();
      scanner = null;
    }
  }

  @Override
  public void close() throws IOException {
    families.forEach(PlainRows::close);
    families.clear();
    closeScanner();
  }
}
