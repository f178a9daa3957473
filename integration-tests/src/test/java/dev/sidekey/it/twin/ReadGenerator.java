package dev.sidekey.it.twin;

import static dev.sidekey.it.twin.TwinSchema.FIELDS;
import static dev.sidekey.it.twin.TwinSchema.pickRow;
import static dev.sidekey.it.twin.TwinSchema.pickTimestamp;
import static dev.sidekey.it.twin.TwinSchema.pickValue;

import dev.sidekey.it.Dice;
import dev.sidekey.it.Rows;
import dev.sidekey.it.model.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.BinaryPrefixComparator;
import org.apache.hadoop.hbase.filter.ColumnPaginationFilter;
import org.apache.hadoop.hbase.filter.ColumnValueFilter;
import org.apache.hadoop.hbase.filter.FamilyFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.PageFilter;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.filter.SkipFilter;
import org.apache.hadoop.hbase.filter.TimestampsFilter;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.filter.WhileMatchFilter;
import org.apache.hadoop.hbase.util.Bytes;

/** Random Gets and Scans, valid and invalid. */
record ReadGenerator(Dice dice) {
  static final List<CompareOperator> OPERATORS =
      List.of(
          CompareOperator.EQUAL,
          CompareOperator.NOT_EQUAL,
          CompareOperator.LESS,
          CompareOperator.GREATER_OR_EQUAL);

  Operation createRead() throws IOException {
    return switch (dice.below(6)) {
      case 0 -> {
        Get get = createGet();
        yield new Operation("Get " + get, table -> table.get(get));
      }
      case 1 -> {
        List<Get> gets = List.of(createGet(), createGet(), createGet());
        yield new Operation("Gets " + gets, table -> table.get(gets));
      }
      default -> toOperation(createScan());
    };
  }

  static Operation toOperation(Scan scan) {
    return new Operation(
        "Scan raw=%s reversed=%s %s".formatted(scan.isRaw(), scan.isReversed(), scan),
        table -> Rows.all(table.getScanner(new Scan(scan))));
  }

  private Get createGet() throws IOException {
    Get get = new Get(pickRow(dice)).readVersions(pickVersionCount());
    for (Field<?> field : pickSelection()) {
      if (dice.oneIn(2)) {
        get.addFamily(pickFamily(field));
      } else {
        get.addColumn(pickFamily(field), field.qualifier());
      }
    }
    if (dice.oneIn(4)) {
      long minTimestamp = pickTimestamp(dice);
      get.setTimeRange(minTimestamp, pickMaxTimestamp(minTimestamp));
    }
    return get.setFilter(dice.oneIn(3) ? createFilter() : null)
        .setCheckExistenceOnly(dice.oneIn(6));
  }

  private Scan createScan() throws IOException {
    Scan scan =
        new Scan()
            .readVersions(pickVersionCount())
            .setRaw(dice.oneIn(6))
            .setReversed(dice.oneIn(4))
            .setCaching(dice.pick(List.of(3, 100, 100)));
    if (dice.oneIn(3)) {
      scan.withStartRow(pickRow(dice), dice.oneIn(2));
    }
    if (dice.oneIn(4)) {
      scan.withStopRow(pickRow(dice), dice.oneIn(2));
    }
    // HBase refuses a raw scan that names a column.
    for (Field<?> field : pickSelection()) {
      if (dice.oneIn(2)) {
        scan.addFamily(pickFamily(field));
      } else {
        scan.addColumn(pickFamily(field), field.qualifier());
      }
    }
    if (dice.oneIn(5)) {
      long minTimestamp = pickTimestamp(dice);
      if (dice.oneIn(3)) {
        scan.setColumnFamilyTimeRange(
            dice.pick(FIELDS).family(), minTimestamp, pickMaxTimestamp(minTimestamp));
      } else {
        scan.setTimeRange(minTimestamp, pickMaxTimestamp(minTimestamp));
      }
    }
    if (dice.oneIn(10)) {
      scan.setLimit(dice.between(1, 5));
    }
    // HBase fails some filters under a batch size or an offset, and then leaks the scanner.
    switch (dice.below(12)) {
      // With a limit too, an assertion in HBase's client fails.
      case 0 -> scan.setBatch(2).setLimit(-1);
      case 1 -> scan.setMaxResultsPerColumnFamily(1).setRowOffsetPerColumnFamily(dice.below(2));
      case 2 -> {}
      default -> scan.setFilter(createFilter());
    }
    return scan;
  }

  private Filter createFilter() {
    if (!dice.oneIn(4)) {
      return createSingleFilter();
    }
    return new FilterList(
        dice.pick(List.of(FilterList.Operator.values())),
        createColumnValueFilter(),
        createSingleFilter());
  }

  private Filter createSingleFilter() {
    Field<?> field = dice.pick(FIELDS);
    CompareOperator operator = dice.pick(OPERATORS);
    var value = new BinaryComparator(pickValue(field, dice));
    return switch (dice.below(24)) {
      // PrefixFilter can throw on HBase 2.6.7, which then leaks the scanner.
      case 0 -> new RowFilter(operator, new BinaryPrefixComparator(Bytes.head(pickRow(dice), 1)));
      case 1 -> new FirstKeyOnlyFilter();
      case 2 -> new KeyOnlyFilter(dice.oneIn(2));
      case 3 -> new PageFilter(dice.between(1, 4));
      case 4 -> new ColumnPaginationFilter(2, dice.below(3));
      case 5 -> new FamilyFilter(operator, new BinaryComparator(field.family()));
      case 6 -> new QualifierFilter(operator, new BinaryComparator(field.qualifier()));
      case 7 -> new ValueFilter(operator, value);
      case 8 -> new SkipFilter(new ValueFilter(operator, value));
      case 9 -> new WhileMatchFilter(createColumnValueFilter());
      case 10 -> new ColumnValueFilter(field.family(), field.qualifier(), operator, value);
      case 11 -> new TimestampsFilter(new ArrayList<>(List.of(pickTimestamp(dice), 1L)));
      default -> createColumnValueFilter();
    };
  }

  /** Sidekey serves most of these from an index. */
  private Filter createColumnValueFilter() {
    Field<?> field = dice.pick(FIELDS);
    CompareOperator operator = dice.oneIn(2) ? CompareOperator.EQUAL : dice.pick(OPERATORS);
    var filter =
        new SingleColumnValueFilter(
            field.family(), field.qualifier(), operator, pickValue(field, dice));
    filter.setFilterIfMissing(!dice.oneIn(5));
    filter.setLatestVersionOnly(!dice.oneIn(5));
    return filter;
  }

  private List<Field<?>> pickSelection() {
    return dice.oneIn(3) ? dice.several(1, 3, () -> dice.pick(FIELDS)) : List.of();
  }

  private byte[] pickFamily(Field<?> field) {
    return dice.oneIn(20) ? TwinSchema.UNKNOWN_FAMILY : field.family();
  }

  private int pickVersionCount() {
    return dice.pick(List.of(1, 1, 1, 2, Integer.MAX_VALUE));
  }

  private long pickMaxTimestamp(long minTimestamp) {
    return dice.oneIn(2) ? Long.MAX_VALUE : minTimestamp + dice.below(4);
  }
}
