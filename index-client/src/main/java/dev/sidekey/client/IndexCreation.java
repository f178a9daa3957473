package dev.sidekey.client;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Setting;
import dev.sidekey.catalog.Settings;
import dev.sidekey.client.admin.Attachment;
import dev.sidekey.client.admin.DescriptorEditor;
import dev.sidekey.client.admin.RowSampler;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.RefusedException;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/** Adds an index to a table, after the checks that spare its servers and its operator. */
record IndexCreation(DescriptorEditor editor, Index index) {
  /** Makes every check, and changes nothing. */
  IndexPlan plan(TypeCheck types) throws IOException {
    try (Admin admin = editor.connection().getAdmin()) {
      TableDescriptor table = admin.getDescriptor(editor.table());
      checkWritable(table);
      editor.rehearse((current, next) -> add(next, index, site()));
      boolean attaches = new JarCheck(admin).requireFor(table);
      return new IndexPlan(
          attaches,
          admin.getRegions(editor.table()).size(),
          types == TypeCheck.SKIP
              ? List.of()
              : new TypeSurvey(new RowSampler(editor.connection(), editor.table()), index).check());
    }
  }

  void start(TypeCheck types) throws IOException {
    plan(types);
    editor.attachAndEdit((current, next) -> add(next, index, site()));
  }

  private Configuration site() {
    return editor.connection().getConfiguration();
  }

  /** Adds it to a descriptor that has Sidekey attached. The table's limits override the site's. */
  static void add(TableDescriptorBuilder next, Index index, Configuration site)
      throws RefusedException {
    TableDescriptor before = next.build();
    if (Catalog.hasIndex(before, index.name())) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "Table " + before.getTableName() + " already has an index named " + index.name());
    }
    Settings limits =
        new Settings(
            key -> before.getValue(key) == null ? site.get(key) : before.getValue(key),
            complaint -> {});
    limits.check(
        Setting.MAX_INDEXES,
        Catalog.indexNames(before).size() + 1L,
        "The table would have %d indexes");
    limits.check(Setting.MAX_INDEX_COLUMNS, index.keys().size(), "The index has %d columns");
    Catalog.addIndex(next, index);
    String obstacle =
        Catalog.obstacle(next.build(), Catalog.definition(next.build(), index.name()).index());
    if (obstacle != null) {
      throw new RefusedException(RefusedException.Reason.INVALID, obstacle);
    }
    Attachment.encryptEntries(next, index);
  }

  static void checkWritable(TableDescriptor table) throws RefusedException {
    if (table.isReadOnly()) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "Table " + table.getTableName() + " is read-only, and building an index writes to it");
    }
  }
}
