package dev.sidekey.client.admin;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Problems;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.schema.RefusedException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** What a table needs for Sidekey to run on it: a family, two coprocessors and a split policy. */
public final class Attachment {
  private Attachment() {}

  /** The descriptor with whatever it lacks added. */
  public static TableDescriptorBuilder attach(TableDescriptor table) throws IOException {
    TableDescriptorBuilder attached = TableDescriptorBuilder.newBuilder(table);
    checkNoForeignFamily(table);
    if (!Catalog.hasIndexFamily(table)) {
      attached.setColumnFamily(IndexFamily.createDescriptor());
    }
    IndexFamily.normalizeFamily(attached);
    if (!Catalog.hasGuardInPlace(table)) {
      remove(table, attached, Catalog.GUARD);
      attached.setCoprocessor(
          CoprocessorDescriptorBuilder.newBuilder(Catalog.GUARD)
              .setPriority(Catalog.GUARD_PRIORITY)
              .build());
    }
    if (!Catalog.hasWriterInPlace(table)) {
      remove(table, attached, Catalog.COPROCESSOR);
      attached.setCoprocessor(
          CoprocessorDescriptorBuilder.newBuilder(Catalog.COPROCESSOR)
              .setPriority(Catalog.WRITER_PRIORITY)
              .build());
    }
    String policy = table.getRegionSplitPolicyClassName();
    if (!Catalog.SPLIT_POLICY.equals(policy)) {
      attached
          .setValue(Catalog.OWN_SPLIT_POLICY, policy)
          .setRegionSplitPolicyClassName(Catalog.SPLIT_POLICY);
    }
    return attached;
  }

  /** Takes all that is Sidekey's out of {@code next}, however much of it the table has. */
  public static void detach(TableDescriptor table, TableDescriptorBuilder next) {
    remove(table, next, Catalog.GUARD);
    remove(table, next, Catalog.COPROCESSOR);
    if (Catalog.SPLIT_POLICY.equals(table.getRegionSplitPolicyClassName())) {
      next.setRegionSplitPolicyClassName(table.getValue(Catalog.OWN_SPLIT_POLICY));
    }
    if (Objects.equals(
        table.getValue(Catalog.ROWS_PER_EDIT), table.getValue(Catalog.OWN_ROWS_PER_EDIT))) {
      next.removeValue(Catalog.ROWS_PER_EDIT);
    }
    ownKeys(table.getValues()).forEach(next::removeValue);
    KeyLayout layout = lastingLayout(table);
    if (layout.kind() != KeyLayout.Kind.PLAIN) {
      Catalog.setLayout(next, layout);
    }
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      ColumnFamilyDescriptorBuilder ordinary = ColumnFamilyDescriptorBuilder.newBuilder(family);
      ownKeys(family.getValues()).forEach(key -> ordinary.setValue(key, null));
      next.modifyColumnFamily(ordinary.build());
    }
    if (Catalog.hasIndexFamily(table)) {
      next.removeColumnFamily(Bytes.toBytes(Catalog.INDEX_FAMILY));
    }
  }

  /** The stored keys outlast the attachment, and without their layout no client would find them. */
  public static KeyLayout lastingLayout(TableDescriptor table) {
    return Problems.ofLayout(table) == null ? Catalog.layout(table) : KeyLayout.plain();
  }

  /** Entries hold values, so they are encrypted once any family that an index reads is. */
  public static void encryptEntries(TableDescriptorBuilder next, Index index) {
    TableDescriptor table = next.build();
    ColumnFamilyDescriptor own = table.getColumnFamily(Bytes.toBytes(Catalog.INDEX_FAMILY));
    String cipher = Catalog.missingEncryption(table, index);
    if (cipher != null) {
      next.modifyColumnFamily(
          ColumnFamilyDescriptorBuilder.newBuilder(own).setEncryptionType(cipher).build());
    }
  }

  private static List<Bytes> ownKeys(Map<Bytes, Bytes> values) {
    return values.keySet().stream()
        .filter(key -> key.toString().startsWith(Catalog.PREFIX))
        .toList();
  }

  private static void remove(TableDescriptor table, TableDescriptorBuilder next, String name) {
    if (table.hasCoprocessor(name)) {
      next.removeCoprocessor(name);
    }
  }

  static void checkNoForeignFamily(TableDescriptor table) throws RefusedException {
    if (table.hasColumnFamily(Bytes.toBytes(Catalog.INDEX_FAMILY))
        && !Catalog.hasIndexFamily(table)) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "Table "
              + table.getTableName()
              + " has its own family '"
              + Catalog.INDEX_FAMILY
              + "', and Sidekey needs that name for its entries");
    }
  }
}
