package dev.sidekey.cli.cluster;

import dev.sidekey.schema.Column;
import java.util.List;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Records, on its family, which column repeats the row key, so that output shows it once. */
public final class KeyColumn {
  private static final String SETTING = "sidekey.key.column";

  private KeyColumn() {}

  public static ColumnFamilyDescriptor recordIn(ColumnFamilyDescriptor family, Column<?> key) {
    return ColumnFamilyDescriptorBuilder.newBuilder(family)
        .setValue(SETTING, key.qualifier())
        .build();
  }

  /** The one of {@code cells} that was recorded, if any. */
  public static @Nullable Column<?> of(TableDescriptor table, List<Column<?>> cells) {
    for (Column<?> cell : cells) {
      ColumnFamilyDescriptor family = table.getColumnFamily(Bytes.toBytes(cell.family()));
      if (family != null && cell.qualifier().equals(family.getValue(SETTING))) {
        return cell;
      }
    }
    return null;
  }
}
