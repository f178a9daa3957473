package dev.sidekey.server.scan;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.server.hbase.OnlyRows;
import dev.sidekey.server.query.ScanCandidates;
import dev.sidekey.server.region.IndexedRegion;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.jspecify.annotations.Nullable;

/**
 * Decides when one scan turns to the index. It tries early, and again each time the scan has grown
 * fourfold, reading entries in proportion to the rows scanned so far. A scan that is short or ends
 * early therefore pays next to nothing.
 */
final class CandidateSource implements OnlyRows.Source {
  /** A scan that stops within the region may be shorter than this, and waits for as many rows. */
  private static final int MIN_ROWS = 16;

  private static final int GROWTH_FACTOR = 4;
  private static final int ENTRIES_PER_ROW = 2;

  /** With more candidates in a region, the scan is left alone. */
  private static final int MAX_CANDIDATES = 50_000;

  private final IndexedRegion region;
  private final ScanCandidates candidates;
  private final byte[] stopRow;
  private boolean isActive;
  private long rowCount;
  private long nextAttemptRows;

  CandidateSource(IndexedRegion region, ScanCandidates candidates, byte[] stopRow) {
    this.region = region;
    this.candidates = candidates;
    this.stopRow = stopRow;
    this.nextAttemptRows =
        stopRow.length > 0 && region.host().keys().contains(stopRow) ? MIN_ROWS : 1;
  }

  /** Until this is called, as when another observer's failure skips it, no row is skipped. */
  void start(long readPoint) {
    candidates.pinTo(readPoint);
    isActive = true;
  }

  @Override
  public @Nullable List<byte[]> findCandidates(Cell cell) throws IOException {
    try {
      List<byte[]> rows = isActive ? attempt(cell) : null;
      if (rows != null) {
        region.metrics().scansAccelerated.increment();
      }
      return rows;
    } catch (RefusedException | NotServingRegionException | RegionTooBusyException trouble) {
      // The scan works without the index.
      isActive = false;
      return null;
    }
  }

  private @Nullable List<byte[]> attempt(Cell cell) throws IOException {
    if (++rowCount == 1 && candidates.isEmpty()) {
      return List.of();
    }
    if (rowCount < nextAttemptRows) {
      return null;
    }
    long paidRows = Math.max(MIN_ROWS, rowCount);
    int limit = (int) Math.min(MAX_CANDIDATES, ENTRIES_PER_ROW * paidRows);
    nextAttemptRows = GROWTH_FACTOR * paidRows;
    isActive = limit < MAX_CANDIDATES;
    return candidates.find(new ByteRange(CellUtil.cloneRow(cell), stopRow), limit);
  }
}
