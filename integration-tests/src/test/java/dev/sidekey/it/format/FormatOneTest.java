package dev.sidekey.it.format;

import static dev.sidekey.it.format.FixtureRows.LAST_REVISION;
import static dev.sidekey.it.format.FixtureSchema.INDEXES;
import static dev.sidekey.it.format.FixtureSchema.PAGE_SIZE;
import static dev.sidekey.it.format.FixtureSchema.TABLES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.client.Query;
import dev.sidekey.client.RegionStatus;
import dev.sidekey.client.Sidekey;
import dev.sidekey.client.Verification;
import dev.sidekey.embedded.EmbeddedHBase;
import dev.sidekey.it.Await;
import dev.sidekey.it.ChildJvm;
import dev.sidekey.it.Rows;
import dev.sidekey.it.format.FixtureSchema.QueryCase;
import dev.sidekey.it.format.StoredEntries.IndexCell;
import dev.sidekey.it.format.StoredEntries.Kind;
import dev.sidekey.it.model.Probe;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens a data directory that release 0.1.0 wrote; see {@link FixtureWriter}. A failure means that
 * the code no longer reads what users have stored: fix the code, and leave the resources unchanged.
 */
class FormatOneTest {
  @TempDir private Path directory;

  @BeforeEach
  void unpackArchive() throws IOException {
    try (var archive = new ZipInputStream(getClass().getResourceAsStream("format-1.zip"))) {
      for (ZipEntry entry; (entry = archive.getNextEntry()) != null; ) {
        Path path = directory.resolve(entry.getName());
        if (entry.isDirectory()) {
          Files.createDirectories(path);
        } else {
          Files.copy(archive, path);
        }
      }
    }
  }

  @Test
  void archiveHoldsEveryKindOfEntry() throws IOException {
    var storedEntries = new StoredEntries(directory.resolve("hbase"));
    for (TableName table : TABLES) {
      List<IndexCell> cells = storedEntries.readCells(table);

      assertThat(cells.stream().map(IndexCell::kind).distinct())
          .as("kinds of entry in %s", table)
          .containsExactlyInAnyOrder(Kind.values());
      assertUnsureRows(cells, 1, Kind.INHERITED, Kind.LOOSE);
      assertUnsureRows(cells, 2, Kind.LOOSE);
      assertUnsureRows(cells, LAST_REVISION, Kind.UNFLUSHED);
    }
  }

  @Test
  void storedIndexesAnswerQueriesWithoutRebuild() throws Exception {
    ChildJvm server = startServer();
    try (Connection connection = connect(server);
        Admin admin = connection.getAdmin()) {
      Sidekey sidekey = Sidekey.on(connection);
      assertIndexIds(admin, sidekey);
      assertPageTokens(sidekey);
      assertQueriesMatchScan(sidekey, "as stored");

      for (TableName name : TABLES) {
        try (Table table = sidekey.table(name)) {
          FixtureRows.reviseRows(table, LAST_REVISION + 1);
        }
      }
      assertQueriesMatchScan(sidekey, "after further writes");

      for (TableName table : TABLES) {
        admin.flush(table);
      }
      assertQueriesMatchScan(sidekey, "after a flush");

      admin.compactionSwitch(true, List.of());
      for (TableName table : TABLES) {
        Compactions.compactMajor(admin, table);
      }
      assertQueriesMatchScan(sidekey, "after a major compaction");
      assertIndexesConsistent(sidekey);
    } finally {
      server.kill();
    }
  }

  /** Both unsure rows of {@code revision} must have markers, and only of {@code expectedKinds}. */
  private static void assertUnsureRows(List<IndexCell> cells, int revision, Kind... expectedKinds) {
    for (String row :
        List.of(FixtureRows.getHiddenPutRow(revision), FixtureRows.getTtlUpdateRow(revision))) {
      assertThat(cells)
          .filteredOn(cell -> cell.isUnsure() && Bytes.toStringBinary(cell.rowKey()).endsWith(row))
          .extracting(IndexCell::kind)
          .as("unsure markers of row %s", row)
          .isNotEmpty()
          .isSubsetOf(expectedKinds);
    }
  }

  private ChildJvm startServer() throws IOException {
    return ChildJvm.start(
        ChildJvm.OWN_JAVA,
        List.of(Path.of(System.getProperty("java.class.path"))),
        Map.of(),
        Path.of("target/format-1.err"),
        "-Dlog.name=format-1",
        FixtureServer.class.getName(),
        directory.toString());
  }

  private Connection connect(ChildJvm server) throws Exception {
    Await.until(
        "the server has opened the archive's tables; see target/format-1.log",
        () -> {
          assertThat(server.isAlive()).as("the server runs; see %s", server.log()).isTrue();
          return EmbeddedHBase.portOf(directory).isPresent();
        });
    return ConnectionFactory.createConnection(
        EmbeddedHBase.configuration(EmbeddedHBase.portOf(directory).orElseThrow()));
  }

  private void assertIndexIds(Admin admin, Sidekey sidekey) throws IOException {
    for (TableName table : TABLES) {
      TableDescriptor descriptor = admin.getDescriptor(table);
      Map<Object, Object> ids = new TreeMap<>();
      for (String name : Catalog.indexNames(descriptor)) {
        ids.put(name, Long.toString(Catalog.definition(descriptor, name).id()));
      }
      assertThat(ids).isEqualTo(loadProperties("index-ids.properties"));
      assertThat(sidekey.indexes(table)).containsExactlyInAnyOrderElementsOf(INDEXES);
    }
  }

  private void assertPageTokens(Sidekey sidekey) throws IOException {
    Properties tokens = loadProperties("page-tokens.properties");
    Map<String, Query> queries = FixtureSchema.getPagedQueries(sidekey);
    assertThat(tokens.stringPropertyNames()).isEqualTo(queries.keySet());
    for (String name : queries.keySet()) {
      Query query = queries.get(name);
      String token = tokens.getProperty(name);
      List<String> keys = Rows.keys(Rows.all(query.scan()));

      assertThat(Rows.keys(Rows.all(query.after(token).scan())))
          .as("rows after the token %s", name)
          .isNotEmpty()
          .isEqualTo(keys.subList(PAGE_SIZE, keys.size()));
      assertThat(query.page(PAGE_SIZE).token()).as("the token %s", name).isEqualTo(token);
    }
  }

  private static void assertQueriesMatchScan(Sidekey sidekey, String stage) throws IOException {
    for (TableName table : TABLES) {
      List<RegionStatus> regions = sidekey.status(table);
      assertThat(regions).hasSize(3);
      for (RegionStatus region : regions) {
        assertThat(INDEXES.stream().map(Index::name).filter(name -> !region.hasBuilt(name)))
            .as("unbuilt indexes in region %s of %s %s", region.keys(), table, stage)
            .isEmpty();
      }
      List<Result> rows = scanInStoredOrder(sidekey, table);
      for (QueryCase queryCase : FixtureSchema.getQueryCases()) {
        Probe probe = queryCase.probe();
        Query query = sidekey.query(table).useIndex(queryCase.index().name());
        String description = "%s on %s %s".formatted(probe, table, stage);
        for (Probe.Form form : probe.forms()) {
          assertThat(probe.ask(form, query))
              .as("%s of %s", form, description)
              .isNotEmpty()
              .isEqualTo(probe.expected(form, rows));
        }
        assertThat(probe.count(query))
            .as("count of %s", description)
            .isEqualTo(rows.stream().filter(probe.matches()).count());
        assertThat(probe.query(query).analyze().cost().rowsScanned())
            .as("rows scanned for %s", description)
            .isZero();
      }
    }
  }

  private static List<Result> scanInStoredOrder(Sidekey sidekey, TableName table)
      throws IOException {
    KeyLayout layout = sidekey.layout(table);
    return Rows.scan(sidekey.table(table), new Scan()).stream()
        .sorted(Comparator.comparing(row -> layout.storedKey(row.getRow()), Bytes.BYTES_COMPARATOR))
        .toList();
  }

  private static void assertIndexesConsistent(Sidekey sidekey) throws IOException {
    for (TableName table : TABLES) {
      for (Index index : INDEXES) {
        Verification verification = sidekey.verify(table, index.name());
        assertThat(verification.isConsistent()).as("%s of %s", verification, table).isTrue();
      }
    }
  }

  private Properties loadProperties(String resource) throws IOException {
    try (InputStream input = getClass().getResourceAsStream(resource)) {
      Properties properties = new Properties();
      properties.load(input);
      return properties;
    }
  }
}
