package dev.sidekey.cli.doctor;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Problems;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;

/** Checks a table's descriptor. */
record Schema(TableDescriptor table) {
  private static final int MOST_FAMILIES = 3;
  private static final int LONGEST_FAMILY_NAME = 8;

  List<Finding> check() {
    List<Finding> findings = new ArrayList<>();
    for (String problem : Problems.of(table)) {
      findings.add(
          Check.ATTRIBUTES.fault(
              problem,
              "Correct it with the shell's alter, as docs/operations.md shows. sidekey index drop removes one index, and sidekey detach all of Sidekey."));
    }
    if (Catalog.hasIndexFamily(table)) {
      checkAttachment(findings);
    }
    if (table.getColumnFamilyCount() > MOST_FAMILIES) {
      findings.add(
          Check.FAMILIES.warning(
              "Table %s has %d families%s, and each has its own memstore and files in every region"
                  .formatted(
                      table.getTableName(),
                      table.getColumnFamilyCount(),
                      Catalog.hasIndexFamily(table) ? " with Sidekey's" : ""),
              "Move columns that are read together into one family, and keep to three."));
    }
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      if (family.getName().length > LONGEST_FAMILY_NAME) {
        findings.add(
            Check.KEY_SIZE.warning(
                "The family name %s of table %s takes %d bytes in every cell"
                    .formatted(
                        family.getNameAsString(), table.getTableName(), family.getName().length),
                "Give new tables names of a letter or two. Here, DATA_BLOCK_ENCODING => 'FAST_DIFF' saves most of it on disk."));
      }
    }
    return findings;
  }

  private void checkAttachment(List<Finding> findings) {
    ColumnFamilyDescriptor entries = table.getColumnFamily(Bytes.toBytes(Catalog.INDEX_FAMILY));
    if (entries.getScope() != HConstants.REPLICATION_SCOPE_LOCAL) {
      findings.add(
          Check.REPLICATION.warning(
              "The index family of table %s is marked for replication. Sidekey keeps its entries local all the same, but only while it runs on the table"
                  .formatted(table.getTableName()),
              alter("{NAME => '_i', REPLICATION_SCOPE => 0}")));
    }
    if (table.hasCoprocessor(Catalog.COPROCESSOR)
        && !Catalog.SPLIT_POLICY.equals(table.getRegionSplitPolicyClassName())) {
      findings.add(
          Check.ATTRIBUTES.warning(
              "Table %s lacks Sidekey's split policy, so its indexes are rebuilt after each split"
                  .formatted(table.getTableName()),
              "Name any policy of your own in %s. %s"
                  .formatted(
                      Catalog.OWN_SPLIT_POLICY,
                      alter("METADATA => {'SPLIT_POLICY' => '" + Catalog.SPLIT_POLICY + "'}"))));
    }
    if (Catalog.areBuildsPaused(table)) {
      findings.add(
          Check.ATTRIBUTES.warning(
              "The builds of table %s are paused, and so are rebuilds after a merge or a bulk load"
                  .formatted(table.getTableName()),
              "sidekey index resume " + table.getTableName()));
    }
  }

  private String alter(String change) {
    return "In the shell: alter '" + table.getTableName() + "', " + change;
  }
}
