package dev.sidekey.it.queries;

import static dev.sidekey.it.queries.Fields.FLAG;
import static dev.sidekey.it.queries.Fields.LARGE;
import static dev.sidekey.it.queries.Fields.MEDIUM;
import static dev.sidekey.it.queries.Fields.NAME;
import static dev.sidekey.it.queries.Fields.RAW;
import static dev.sidekey.it.queries.Fields.REAL;
import static dev.sidekey.it.queries.Fields.SMALL;
import static dev.sidekey.it.queries.Fields.TYPED;

import dev.sidekey.it.Dice;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.BinaryPrefixComparator;
import org.apache.hadoop.hbase.filter.ByteArrayComparable;
import org.apache.hadoop.hbase.filter.ColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueExcludeFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.filter.SubstringComparator;
import org.apache.hadoop.hbase.util.Bytes;

/** Plain Scans: mostly of the kind that an index can serve, each a little different from it. */
record RandomScans(Dice dice, int rows) {
  static final List<Field<?>> FIELDS = List.of(NAME, RAW, SMALL, MEDIUM, LARGE, REAL, TYPED, FLAG);

  /** HBase itself fails on NO_OP. */
  private static final List<CompareOperator> OPERATORS =
      List.copyOf(EnumSet.complementOf(EnumSet.of(CompareOperator.NO_OP)));

  /** Cells are written at 10, 20 and 30. */
  static final int LAST_TIMESTAMP = 30;

  /** The first byte spreads the rows over the regions. */
  static byte[] key(int row) {
    return Bytes.add(new byte[] {(byte) (row * 37)}, Bytes.toBytes("r" + row));
  }

  Scan scan() throws IOException {
    Scan scan = new Scan().setFilter(filter(2)).setReversed(dice.oneIn(6));
    // HBase cannot load families on demand in reverse.
    scan.setLoadColumnFamiliesOnDemand(!scan.isReversed() && !dice.oneIn(4));
    if (dice.oneIn(4)) {
      byte[] a = key(dice.below(rows));
      byte[] b = key(dice.below(rows));
      boolean inOrder = (Bytes.compareTo(a, b) < 0) != scan.isReversed();
      scan.withStartRow(inOrder ? a : b, dice.oneIn(2)).withStopRow(inOrder ? b : a, dice.oneIn(2));
    }
    if (dice.oneIn(6)) {
      for (Field<?> field : dice.<Field<?>>several(1, 6, () -> dice.pick(FIELDS))) {
        scan.addColumn(field.family(), field.qualifier());
      }
    } else if (dice.oneIn(8)) {
      scan.addFamily(dice.oneIn(2) ? Tables.D : Tables.E);
    }
    int from = dice.below(LAST_TIMESTAMP);
    int to = from + 1 + dice.below(LAST_TIMESTAMP);
    return switch (dice.below(24)) {
      case 0, 1 -> scan.readAllVersions();
      case 2 -> scan.setTimeRange(from, to);
      case 3 -> scan.setColumnFamilyTimeRange(Tables.E, from, to);
      case 4, 5, 6 -> scan.setLimit(1 + dice.below(20));
      case 7, 8 -> scan.setCaching(1 + dice.below(20));
      case 9 -> scan.setMaxResultSize(2000);
      case 10 -> scan.setMaxResultsPerColumnFamily(2);
      case 11 -> scan.setRowOffsetPerColumnFamily(1);
      case 12 -> scan.setRaw(!scan.getFamilyMap().values().stream().anyMatch(set -> set != null));
      default -> scan;
    };
  }

  private Filter filter(int depth) {
    if (depth == 0 || dice.oneIn(2)) {
      return valueFilter();
    }
    return new FilterList(
        dice.pick(List.of(FilterList.Operator.values())),
        dice.several(1, 3, () -> dice.oneIn(8) ? otherFilter() : filter(depth - 1)));
  }

  private Filter valueFilter() {
    Field<?> field = dice.pick(FIELDS);
    CompareOperator op = dice.oneIn(2) ? CompareOperator.EQUAL : dice.pick(OPERATORS);
    byte[] cell = dice.pick(field.cells);
    ByteArrayComparable operand =
        switch (dice.below(10)) {
          case 0 -> new BinaryPrefixComparator(Bytes.head(cell, dice.below(cell.length + 1)));
          case 1 -> new SubstringComparator("b");
          default -> new BinaryComparator(cell);
        };
    SingleColumnValueFilter filter =
        dice.oneIn(10)
            ? new SingleColumnValueExcludeFilter(field.family(), field.qualifier(), op, operand)
            : new SingleColumnValueFilter(field.family(), field.qualifier(), op, operand);
    filter.setFilterIfMissing(!dice.oneIn(8));
    filter.setLatestVersionOnly(!dice.oneIn(8));
    return filter;
  }

  private Filter otherFilter() {
    return dice.pick(
        List.of(
            new KeyOnlyFilter(),
            new FirstKeyOnlyFilter(),
            new ColumnPrefixFilter(Bytes.toBytes("r")),
            new RowFilter(CompareOperator.LESS, new BinaryComparator(new byte[] {100})),
            new FilterList()));
  }
}
