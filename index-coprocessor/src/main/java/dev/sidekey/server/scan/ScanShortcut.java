package dev.sidekey.server.scan;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.catalog.Setting;
import dev.sidekey.schema.Condition;
import dev.sidekey.server.hbase.Internals;
import dev.sidekey.server.hbase.OnlyRows;
import dev.sidekey.server.hbase.OtherObservers;
import dev.sidekey.server.query.ScanCandidates;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.shaded.guava.collect.MapMaker;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.hbase.client.IsolationLevel;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Lets a plain scan skip the rows that its {@link SingleColumnValueFilter}s would reject. The
 * filters stay on the scan and judge each remaining row, so the index only has to propose no fewer.
 */
public final class ScanShortcut {
  private final IndexedRegion region;

  /** The scans between their two hooks. */
  private final Map<Scan, Opening> openings = new MapMaker().weakKeys().makeMap();

  private record Opening(Filter ownFilter, CandidateSource source) {}

  public ScanShortcut(IndexedRegion region) {
    this.region = region;
  }

  /** Before the scanner opens. */
  public void addFilter(Scan scan) throws IOException {
    if (!scan.hasFilter() || !readsCurrentRows(scan) || isOff(scan)) {
      return;
    }
    Condition condition = new FilterConditions(scan, region.definitions()).of(scan.getFilter());
    // Another observer may change what the store shows, or count the rows that a filter rejects.
    OtherObservers observers = region.host().getOtherObservers();
    if (condition == null
        || observers.overrides("preStoreScannerOpen")
        || observers.overrides("postScannerFilterRow")) {
      return;
    }
    ScanCandidates candidates = ScanCandidates.plan(region, condition);
    if (candidates != null) {
      byte[] stopRow =
          scan.includeStopRow() && scan.getStopRow().length > 0
              ? ByteRange.justAfter(scan.getStopRow())
              : scan.getStopRow();
      CandidateSource source = new CandidateSource(region, candidates, stopRow);
      openings.put(scan, new Opening(scan.getFilter(), source));
      scan.setFilter(new FilterList(new OnlyRows(source), scan.getFilter()));
    }
  }

  /** Once HBase's own {@code scanner} has its read point, before other observers see either. */
  public void start(Scan scan, RegionScanner scanner) {
    Opening opening = scan.hasFilter() ? openings.remove(scan) : null;
    if (opening != null) {
      opening.source.start(scanner.getMvccReadPoint());
      scan.setFilter(opening.ownFilter);
    }
  }

  private boolean readsCurrentRows(Scan scan) {
    return !scan.isRaw()
        && !Internals.hasReadPoint(scan)
        && !scan.isReversed()
        && !scan.isGetScan()
        && scan.getTimeRange().isAllTime()
        && scan.getColumnFamilyTimeRange().isEmpty()
        && scan.getMaxResultsPerColumnFamily() < 0
        && scan.getRowOffsetPerColumnFamily() == 0
        && scan.getIsolationLevel() == IsolationLevel.READ_COMMITTED;
  }

  private boolean isOff(Scan scan) {
    byte[] own = scan.getAttribute(Setting.ACCELERATE_SCANS.key());
    return (own != null && Bytes.toString(own).equalsIgnoreCase("false"))
        || !region.host().settings().isOn(Setting.ACCELERATE_SCANS);
  }
}
