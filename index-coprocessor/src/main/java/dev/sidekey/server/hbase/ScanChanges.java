package dev.sidekey.server.hbase;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterBase;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.util.Bytes;

/** Finds changes to a scan that a query cannot follow: all but a filter that only hides cells. */
final class ScanChanges {
  private final Scan scan;
  private final List<Object> before;

  ScanChanges(Scan scan) {
    this.scan = scan;
    this.before = describeSelection(scan);
  }

  boolean isChanged() {
    return !before.equals(describeSelection(scan))
        || (scan.hasFilter() && transformsCells(scan.getFilter()));
  }

  private static List<Object> describeSelection(Scan scan) {
    Map<String, List<String>> columns = new HashMap<>();
    scan.getFamilyMap()
        .forEach((family, qualifiers) ->
            columns.put(
                Bytes.toStringBinary(family),
                qualifiers == null
                    ? List.of()
                    : qualifiers.stream().map(Bytes::toStringBinary).toList()));
    return List.of(
        columns,
        scan.getStartRow().length + scan.getStopRow().length,
        scan.getTimeRange().isAllTime() && scan.getColumnFamilyTimeRange().isEmpty(),
        scan.isRaw(),
        scan.getMaxResultsPerColumnFamily(),
        scan.getRowOffsetPerColumnFamily());
  }

  private static boolean transformsCells(Filter filter) {
    if (filter instanceof FilterList list) {
      return list.getFilters().stream().anyMatch(ScanChanges::transformsCells);
    }
    return Stream.of(filter.getClass().getMethods())
        .anyMatch(method ->
            method.getName().equals("transformCell")
                && method.getDeclaringClass() != FilterBase.class);
  }
}
