package dev.sidekey.cli.load;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.cli.cluster.KeyColumn;
import dev.sidekey.cli.cluster.KnownColumns;
import dev.sidekey.cli.cluster.Session;
import dev.sidekey.client.Sidekey;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The table that a file goes into, as it was before the import. It may not exist yet. */
public final class Destination {
  public static final String USUAL_FAMILY = "d";

  private final Session session;
  private final TableName name;
  private final @Nullable TableDescriptor existing;
  private final List<Column<?>> cells;
  private final KeyLayout layout;
  private final boolean hasRows;

  public Destination(Session session, TableName name, KeyLayout layoutIfNew) throws IOException {
    this.session = session;
    this.name = name;
    existing = session.admin().tableExists(name) ? session.admin().getDescriptor(name) : null;
    cells =
        existing == null ? List.of() : new KnownColumns(session.sidekey().columns(name)).cells();
    layout = existing == null ? layoutIfNew : Catalog.layout(existing);
    hasRows = existing != null && !isEmpty(session, name);
  }

  public KeyLayout layout() {
    return layout;
  }

  public boolean hasRows() {
    return hasRows;
  }

  Table open() throws IOException {
    return session.sidekey().table(name, layout);
  }

  public boolean exists() {
    return existing != null;
  }

  /** The columns whose types the file must follow. */
  public List<Column<?>> cells() {
    return cells;
  }

  public List<Index> indexes() throws IOException {
    return existing == null ? List.of() : session.sidekey().indexes(name);
  }

  /** Where new columns go. */
  public String family(@Nullable String chosen) {
    String wanted = chosen == null ? USUAL_FAMILY : chosen;
    if (existing == null) {
      return wanted;
    }
    List<String> families =
        Stream.of(existing.getColumnFamilies())
            .map(ColumnFamilyDescriptor::getNameAsString)
            .filter(family -> !family.equals(Catalog.INDEX_FAMILY))
            .toList();
    if (chosen == null && families.size() == 1) {
      return families.getFirst();
    }
    if (!families.contains(wanted)) {
      throw new IllegalArgumentException(
          "Table %s has no family %s; give --family, one of %s"
              .formatted(name, wanted, String.join(", ", families)));
    }
    return wanted;
  }

  /** Creates the table, or records the columns that are new to it. */
  public void prepare(
      String family, List<Column<?>> columns, @Nullable Column<?> key, List<Index> indexes)
      throws IOException {
    if (existing == null) {
      ColumnFamilyDescriptor data = Sidekey.dataFamily(family);
      TableDescriptor table =
          TableDescriptorBuilder.newBuilder(name)
              .setColumnFamily(key == null ? data : KeyColumn.recordIn(data, key))
              .build();
      session.sidekey().createTable(table, layout, columns, indexes);
      return;
    }
    Column<?> recordedKey = KeyColumn.of(existing, cells);
    if (recordedKey != null && !recordedKey.equals(key)) {
      throw new IllegalArgumentException(
          "The row keys of table %s come from its column %s; give that as --key"
              .formatted(name, recordedKey.qualifier()));
    }
    if (!cells.containsAll(columns)) {
      List<Column<?>> declared = new ArrayList<>(Catalog.declaredColumns(existing));
      declared.addAll(columns);
      session.sidekey().declareColumns(name, declared.stream().distinct().toList());
    }
    if (recordedKey == null && key != null && !hasRows) {
      session
          .admin()
          .modifyColumnFamily(
              name, KeyColumn.recordIn(existing.getColumnFamily(Bytes.toBytes(key.family())), key));
    }
    for (Index index : indexes) {
      session.sidekey().startIndex(name, index);
    }
  }

  private static boolean isEmpty(Session session, TableName name) throws IOException {
    Scan anyRow = new Scan().setFilter(new FirstKeyOnlyFilter()).setOneRowLimit();
    try (Table table = session.connection().getTable(name);
        ResultScanner rows = table.getScanner(anyRow)) {
      return rows.next() == null;
    }
  }
}
