package dev.sidekey.client.table;

import dev.sidekey.schema.RefusedException;
import java.util.Set;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.ColumnCountGetFilter;
import org.apache.hadoop.hbase.filter.ColumnPaginationFilter;
import org.apache.hadoop.hbase.filter.ColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.filter.ColumnValueFilter;
import org.apache.hadoop.hbase.filter.DependentColumnFilter;
import org.apache.hadoop.hbase.filter.FamilyFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.FuzzyRowFilter;
import org.apache.hadoop.hbase.filter.InclusiveStopFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.MultipleColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.PageFilter;
import org.apache.hadoop.hbase.filter.PrefixFilter;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hadoop.hbase.filter.RandomRowFilter;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueExcludeFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.filter.SkipFilter;
import org.apache.hadoop.hbase.filter.TimestampsFilter;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.filter.WhileMatchFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** What would be answered wrongly on keys that a layout has changed, and why. */
final class Refusals {
  /** Exact classes, since a subclass may look at the key. */
  private static final Set<Class<? extends Filter>> BLIND_TO_KEYS =
      Set.of(
          ColumnPaginationFilter.class,
          ColumnPrefixFilter.class,
          ColumnRangeFilter.class,
          ColumnValueFilter.class,
          DependentColumnFilter.class,
          FamilyFilter.class,
          FirstKeyOnlyFilter.class,
          KeyOnlyFilter.class,
          MultipleColumnPrefixFilter.class,
          QualifierFilter.class,
          RandomRowFilter.class,
          SingleColumnValueExcludeFilter.class,
          SingleColumnValueFilter.class,
          TimestampsFilter.class,
          ValueFilter.class);

  private static final Set<Class<? extends Filter>> ON_KEYS =
      Set.of(
          FuzzyRowFilter.class,
          InclusiveStopFilter.class,
          MultiRowRangeFilter.class,
          PrefixFilter.class,
          RowFilter.class);

  private Refusals() {}

  static void checkForOneRow(@Nullable Filter filter) throws RefusedException {
    check(filter, false);
  }

  static void check(Scan scan) throws RefusedException {
    if (scan.getBatch() > 0 || scan.getAllowPartialResults() || scan.isNeedCursorResult()) {
      throw of(
          "A Scan with setBatch, partial results or cursors",
          "the rows of all buckets are merged whole");
    }
    check(scan.getFilter(), true);
  }

  static RefusedException of(String what, String why) {
    return new RefusedException(RefusedException.Reason.INVALID, message(what, why));
  }

  static DoNotRetryIOException storedTwice(byte[] key) {
    return new DoNotRetryIOException(
        "Row "
            + Bytes.toStringBinary(key)
            + " is stored in several buckets, each of which queries take for a row: two writers"
            + " created it at once, or one bypassed Sidekey.table. Delete it and put it again");
  }

  static String message(String what, String why) {
    return what + " cannot be used on a table whose keys Sidekey spreads: " + why;
  }

  private static void check(@Nullable Filter filter, boolean manyRows) throws RefusedException {
    if (filter == null || BLIND_TO_KEYS.contains(filter.getClass())) {
      return;
    }
    Class<? extends Filter> type = filter.getClass();
    if (filter instanceof FilterList list) {
      for (Filter member : list.getFilters()) {
        check(member, manyRows);
      }
    } else if (type == SkipFilter.class) {
      check(((SkipFilter) filter).getFilter(), manyRows);
    } else if (type == WhileMatchFilter.class && !manyRows) {
      check(((WhileMatchFilter) filter).getFilter(), false);
    } else if (type == WhileMatchFilter.class
        || type == PageFilter.class
        || type == ColumnCountGetFilter.class) {
      if (manyRows) {
        throw of(
            type.getSimpleName(),
            "it ends a scan by the rows met so far, and servers meet them in stored order."
                + " Use Scan.setLimit, or close the scanner");
      }
    } else if (ON_KEYS.contains(type)) {
      throw of(
          type.getSimpleName(),
          "it would test the stored key."
              + " Use Scan.withStartRow, withStopRow or setStartStopRowForPrefixScan");
    } else {
      throw of(
          type.getName(),
          "it may depend on the row key or the order of rows."
              + " Connection.getTable reads the table under its stored keys");
    }
  }
}
