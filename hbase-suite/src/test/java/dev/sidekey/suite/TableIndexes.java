package dev.sidekey.suite;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Setting;
import dev.sidekey.client.admin.Attachment;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** Defines the indexes of a table that one of HBase's tests creates. */
final class TableIndexes {
  private TableIndexes() {}

  /**
   * Attaches Sidekey, with one index for each column and one composite covering index. It omits the
   * indexes that Sidekey refuses, such as those on a MOB family.
   */
  static TableDescriptor addIndexes(TableDescriptor table, List<String> qualifiers)
      throws IOException {
    TableDescriptorBuilder builder = Attachment.attach(table);
    TableDescriptor attached = builder.build();
    for (Index index : defineIndexes(listColumns(table, qualifiers))) {
      if (Catalog.obstacle(attached, index) == null) {
        Catalog.addIndex(builder, index);
        Attachment.encryptEntries(builder, index);
      }
    }
    return builder.build();
  }

  private static List<Index> defineIndexes(List<Column<byte[]>> columns) {
    List<Index> indexes = new ArrayList<>();
    for (Column<byte[]> column : columns) {
      indexes.add(Index.named("column_" + indexes.size()).on(column));
    }
    if (columns.size() >= 3) {
      indexes.add(
          Index.named("composite")
              .on(columns.get(0), columns.get(1).desc())
              .include(columns.get(2)));
    }
    return indexes;
  }

  /** The last qualifier of each family is its own name, which HBase's loadTable writes. */
  private static List<Column<byte[]>> listColumns(TableDescriptor table, List<String> qualifiers) {
    List<String> families = table.getColumnFamilyNames().stream().map(Bytes::toString).toList();
    return Stream.concat(
            qualifiers.stream()
                .map(escaped -> Bytes.toString(Bytes.toBytesBinary(escaped)))
                .flatMap(qualifier -> families.stream().map(family -> family + ":" + qualifier)),
            families.stream().map(family -> family + ":" + family))
        .distinct()
        .limit(Setting.MAX_INDEXES.most() - 1)
        .map(Column::bytes)
        .toList();
  }
}
