package dev.sidekey.client.admin;

import dev.sidekey.catalog.Catalog;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;

/**
 * Finds a time since which a table has had Sidekey. The descriptor cannot hold one, because {@code
 * enable_table_replication} compares all of its values.
 */
public final class AttachmentTime {
  private AttachmentTime() {}

  /** Returns the time in milliseconds, which may be later than the attachment; empty if unknown. */
  public static OptionalLong findAttachedSince(Admin admin, TableName name) throws IOException {
    TableDescriptor table = admin.getDescriptor(name);
    if (!table.hasCoprocessor(Catalog.COPROCESSOR)) {
      return OptionalLong.empty();
    }
    // Release 0.1.0 left the timestamp on the family.
    Long addedAt = IndexFamily.getAddedAt(table);
    if (addedAt != null) {
      return OptionalLong.of(addedAt);
    }
    // Attaching reopens every region, unless the table is disabled.
    return admin.isTableEnabled(name) ? findOldestOpenTime(admin, name) : OptionalLong.empty();
  }

  /** The master writes a region's open sequence number to hbase:meta each time that it opens. */
  private static OptionalLong findOldestOpenTime(Admin admin, TableName name) throws IOException {
    List<Get> gets =
        admin.getRegions(name).stream()
            .map(region ->
                new Get(region.getRegionName())
                    .addColumn(HConstants.CATALOG_FAMILY, HConstants.SEQNUM_QUALIFIER))
            .toList();
    try (Table meta = admin.getConnection().getTable(TableName.META_TABLE_NAME)) {
      return Arrays.stream(meta.get(gets))
          .filter(row -> !row.isEmpty())
          .mapToLong(row -> row.rawCells()[0].getTimestamp())
          .min();
    }
  }
}
