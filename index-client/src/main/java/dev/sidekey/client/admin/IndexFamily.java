package dev.sidekey.client.admin;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.shaded.guava.primitives.Longs;
import java.util.Map;
import org.apache.hadoop.hbase.MemoryCompactionPolicy;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The descriptor of the index family. It is the same for every table, since {@code
 * enable_table_replication} requires equal descriptors on both clusters.
 */
final class IndexFamily {
  private static final byte[] NAME = Bytes.toBytes(Catalog.INDEX_FAMILY);
  private static final int BLOCK_BYTES = 8 << 10;

  /** Overrides of what the family would inherit from the table or the site. */
  private static final Map<String, String> CONFIGURATION =
      Map.of(
          // The master refuses FIFO compaction for a family without a TTL.
          "hbase.hstore.defaultengine.compactionpolicy.class",
          "org.apache.hadoop.hbase.regionserver.compactions.ExploringCompactionPolicy",
          // From HBase 2.6.4 the date-tiered engine reads that key too, and fails on this policy.
          "hbase.hstore.engine.class",
          "org.apache.hadoop.hbase.regionserver.DefaultStoreEngine",
          // The master refuses TIME_RANGE tiering for a family with any other engine.
          "hbase.hstore.datatiering.type",
          "NONE");

  private IndexFamily() {}

  static ColumnFamilyDescriptor createDescriptor() {
    return normalizeDescriptor(
        ColumnFamilyDescriptorBuilder.newBuilder(NAME)
            .setValue(Catalog.FAMILY_MARK, "true")
            .setMaxVersions(1)
            .setBlocksize(BLOCK_BYTES)
            .setBloomFilterType(BloomType.NONE)
            .setDataBlockEncoding(DataBlockEncoding.ROW_INDEX_V1)
            // Flushed entries are soon packed, so only that result is worth compressing.
            .setMajorCompactionCompressionType(Compression.Algorithm.GZ)
            .setInMemoryCompaction(MemoryCompactionPolicy.BASIC)
            .build());
  }

  /**
   * The family as the first of an attachment's two changes adds it. Its timestamp tells other
   * clients how long to wait for the second change, which removes it.
   */
  static ColumnFamilyDescriptor createTimestampedDescriptor() {
    return ColumnFamilyDescriptorBuilder.newBuilder(createDescriptor())
        .setValue(Catalog.FAMILY_ADDED_AT, Long.toString(System.currentTimeMillis()))
        .build();
  }

  /** Returns the family's timestamp in milliseconds, or null if it has none. */
  static @Nullable Long getAddedAt(TableDescriptor table) {
    ColumnFamilyDescriptor family = table.getColumnFamily(NAME);
    return family == null
        ? null
        : Longs.tryParse(String.valueOf(family.getValue(Catalog.FAMILY_ADDED_AT)));
  }

  /** Removes the timestamp and sets {@link #CONFIGURATION}, if {@code table} has the family. */
  static void normalizeFamily(TableDescriptorBuilder table) {
    TableDescriptor current = table.build();
    if (Catalog.hasIndexFamily(current)) {
      table.modifyColumnFamily(normalizeDescriptor(current.getColumnFamily(NAME)));
    }
  }

  private static ColumnFamilyDescriptor normalizeDescriptor(ColumnFamilyDescriptor family) {
    ColumnFamilyDescriptorBuilder builder =
        ColumnFamilyDescriptorBuilder.newBuilder(family).setValue(Catalog.FAMILY_ADDED_AT, null);
    // A value would take precedence over the configuration entry with the same key.
    CONFIGURATION.forEach((key, value) -> builder.setValue(key, null).setConfiguration(key, value));
    return builder.build();
  }
}
