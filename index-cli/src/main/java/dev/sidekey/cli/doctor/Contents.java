package dev.sidekey.cli.doctor;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Problems;
import dev.sidekey.cli.output.Words;
import dev.sidekey.client.Sidekey;
import dev.sidekey.client.admin.RowSampler;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.schema.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.util.Bytes;

/** Checks a sample of a table's rows, of which it fetches keys and lengths but no values. */
record Contents(Admin admin, TableName name) {
  private static final int LONGEST_KEY = 100;
  private static final int FEWEST_ROWS = 100;
  private static final int MOST_TIMES_LARGER = 100;

  List<Finding> check() throws IOException {
    if (!admin.isTableEnabled(name)) {
      return List.of();
    }
    TableDescriptor table = admin.getDescriptor(name);
    Scan lengths = new Scan().setFilter(new KeyOnlyFilter(true)).setAllowPartialResults(true);
    List<Result> rows =
        new RowSampler(admin.getConnection(), name).sample(List.of(lengths)).getFirst();
    List<Finding> findings = new ArrayList<>(longKeys(rows));
    findings.addAll(unevenFamilies(table, rows));
    if (table.hasCoprocessor(Catalog.COPROCESSOR) && Problems.of(table).isEmpty()) {
      findings.addAll(foreignKeys(Catalog.layout(table), rows));
      findings.addAll(silentRegions());
    }
    return findings;
  }

  private List<Finding> longKeys(List<Result> rows) {
    long mean = Math.round(rows.stream().mapToInt(row -> row.getRow().length).average().orElse(0));
    return mean <= LONGEST_KEY
        ? List.of()
        : List.of(
            Check.KEY_SIZE.warning(
                "The row keys of table %s average %d bytes, and every cell and index entry repeats its key"
                    .formatted(name, mean),
                "Use a short key, such as an id or a digest, and put the long one in an indexed column."));
  }

  private List<Finding> unevenFamilies(TableDescriptor table, List<Result> rows) {
    Map<String, Long> bytes = new TreeMap<>();
    table.getColumnFamilyNames().forEach(family -> bytes.put(Bytes.toString(family), 0L));
    bytes.remove(Catalog.INDEX_FAMILY);
    if (rows.size() < FEWEST_ROWS || bytes.size() < 2) {
      return List.of();
    }
    for (Result row : rows) {
      for (Cell cell : row.rawCells()) {
        long size = cell.getSerializedSize() + (long) Bytes.toInt(CellUtil.cloneValue(cell));
        bytes.computeIfPresent(Bytes.toString(CellUtil.cloneFamily(cell)), (_, sum) -> sum + size);
      }
    }
    var largest = Collections.max(bytes.entrySet(), Map.Entry.comparingByValue());
    var smallest = Collections.min(bytes.entrySet(), Map.Entry.comparingByValue());
    return largest.getValue() <= MOST_TIMES_LARGER * smallest.getValue()
        ? List.of()
        : List.of(
            Check.FAMILIES.warning(
                "The families of table %s are very uneven: in a sample, %s has %s and %s has %s"
                    .formatted(
                        name,
                        largest.getKey(),
                        Words.size(largest.getValue()),
                        smallest.getKey(),
                        Words.size(smallest.getValue())),
                "The large one decides when regions split, which scatters the small one over tiny files. Merge them, or give the small one its own table."));
  }

  private List<Finding> foreignKeys(KeyLayout layout, List<Result> rows) {
    long foreign = rows.stream().filter(row -> !layout.accepts(row.getRow())).count();
    return foreign == 0
        ? List.of()
        : List.of(
            Check.ATTRIBUTES.fault(
                "%d of %d sampled keys of table %s are not stored as its layout %s says"
                    .formatted(foreign, rows.size(), name, layout.name()),
                "If sidekey.layout was set by hand, unset it. If a bulk load brought the rows, load them again under their stored keys."));
  }

  /** Also shows whether the caller may call the Endpoint. */
  private List<Finding> silentRegions() throws IOException {
    try {
      Sidekey.on(admin.getConnection()).status(name);
      return List.of();
    } catch (RefusedException e) {
      return List.of(
          e.reason() == RefusedException.Reason.NO_INDEX
              ? Check.ATTRIBUTES.fault(
                  "Table " + name + " has Sidekey, but some of its regions do not run it",
                  "Unless they are just reopening, see that hbase.coprocessor.enabled and hbase.coprocessor.user.enabled are true on every RegionServer.")
              : Check.JAR.fault(
                  "The servers refuse calls on table " + name + ": " + e.getMessage(),
                  "Use one release of Sidekey everywhere."));
    }
  }
}
