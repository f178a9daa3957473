package dev.sidekey.it.format;

import static dev.sidekey.it.format.FixtureSchema.HASHED_TABLE;
import static dev.sidekey.it.format.FixtureSchema.INDEXES;
import static dev.sidekey.it.format.FixtureSchema.PLAIN_TABLE;
import static dev.sidekey.it.format.FixtureSchema.TABLES;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.client.Sidekey;
import dev.sidekey.embedded.EmbeddedHBase;
import dev.sidekey.it.Await;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Writes the resources of {@link FormatOneTest}. They pin the output of commit d965000, so the
 * program must run against the jars of that commit. From the project's root:
 *
 * <pre>{@code
 * git worktree add /tmp/released d965000 && /tmp/released/sidekey --version
 * resources=integration-tests/src/test/resources/dev/sidekey/it/format
 * HADOOP_USER_NAME=sidekey java @hbase-jvm.options \
 *   -cp "$(printf '%s:' /tmp/released/index-cli/target/launch/lib/*.jar)" \
 *   integration-tests/src/test/java/dev/sidekey/it/format/FixtureWriter.java /tmp/format-1 $resources
 * rm -r /tmp/format-1/hbase/archive /tmp/format-1/hbase/.tmp # obsolete files; the host name
 * jar --create --no-manifest --file $resources/format-1.zip -C /tmp/format-1 hbase
 * }</pre>
 *
 * <p>It ends by sending itself SIGKILL, so that the last revision is only in the WAL.
 */
final class FixtureWriter {
  private final Admin admin;
  private final Sidekey sidekey;

  private FixtureWriter(Connection connection) throws IOException {
    this.admin = connection.getAdmin();
    this.sidekey = Sidekey.on(connection);
  }

  /** The arguments are a new data directory, and the directory for the two property files. */
  static void main(String[] arguments) throws Exception {
    EmbeddedHBase hbase = EmbeddedHBase.start(Files.createDirectory(Path.of(arguments[0])), 0, 1);
    var writer = new FixtureWriter(ConnectionFactory.createConnection(hbase.configuration()));
    writer.writeTables();
    writer.writeIndexIds(Path.of(arguments[1], "index-ids.properties"));
    writer.writePageTokens(Path.of(arguments[1], "page-tokens.properties"));
    new ProcessBuilder("sh", "-c", "kill -9 " + ProcessHandle.current().pid()).start().waitFor();
  }

  private void writeTables() throws Exception {
    // The builder writes the entries of one table, and the write path those of the other.
    admin.createTable(createDescriptor(PLAIN_TABLE), Bytes.toByteArrays(new String[] {"r0300"}));
    sidekey.createTable(
        createDescriptor(HASHED_TABLE), KeyLayout.hash().regions(2), List.of(), INDEXES);
    for (TableName name : TABLES) {
      try (Table table = sidekey.table(name)) {
        FixtureRows.insertRows(table);
      }
    }
    for (Index index : INDEXES) {
      sidekey.createIndex(PLAIN_TABLE, index);
    }
    flushTables();
    for (TableName table : TABLES) {
      Compactions.compactMajor(admin, table);
    }

    // A compaction would pack the loose entries and rewrite the daughters' references.
    admin.compactionSwitch(false, List.of());
    reviseTables(1);
    flushTables();
    splitTable(PLAIN_TABLE, Bytes.toBytes("r0500"));
    splitTable(HASHED_TABLE, new byte[] {0x40});
    reviseTables(2);
    flushTables();
    reviseTables(FixtureRows.LAST_REVISION);
  }

  private static TableDescriptor createDescriptor(TableName table) {
    return TableDescriptorBuilder.newBuilder(table)
        .setColumnFamily(Sidekey.dataFamily("d"))
        .setColumnFamily(
            ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("v")).setMaxVersions(3).build())
        .build();
  }

  private void reviseTables(int revision) throws Exception {
    for (TableName name : TABLES) {
      try (Table table = sidekey.table(name)) {
        FixtureRows.reviseRows(table, revision);
      }
    }
  }

  private void flushTables() throws IOException {
    for (TableName table : TABLES) {
      admin.flush(table);
    }
  }

  private void splitTable(TableName table, byte[] splitKey) throws Exception {
    admin.split(table, splitKey);
    Await.until(table + " has 3 regions", () -> sidekey.status(table).size() == 3);
  }

  private void writeIndexIds(Path file) throws IOException {
    TableDescriptor table = admin.getDescriptor(PLAIN_TABLE);
    List<String> lines = new ArrayList<>();
    for (String name : Catalog.indexNames(table)) {
      lines.add(name + "=" + Catalog.definition(table, name).id());
    }
    Files.write(file, lines);
  }

  private void writePageTokens(Path file) throws IOException {
    List<String> lines = new ArrayList<>();
    for (var query : FixtureSchema.getPagedQueries(sidekey).entrySet()) {
      lines.add(query.getKey() + "=" + query.getValue().page(FixtureSchema.PAGE_SIZE).token());
    }
    Files.write(file, lines);
  }
}
