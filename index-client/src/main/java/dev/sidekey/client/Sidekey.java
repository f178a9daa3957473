package dev.sidekey.client;

import static dev.sidekey.shaded.guava.base.Preconditions.checkArgument;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Problems;
import dev.sidekey.catalog.Setting;
import dev.sidekey.client.admin.Attachment;
import dev.sidekey.client.admin.AttachmentTime;
import dev.sidekey.client.admin.DescriptorEditor;
import dev.sidekey.client.query.QuerySpec;
import dev.sidekey.client.rpc.BlockingTransport;
import dev.sidekey.client.rpc.Futures;
import dev.sidekey.client.rpc.Servers;
import dev.sidekey.client.table.KeyedTables;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.schema.RefusedException;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.BufferedMutatorParams;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The front door: tables, their indexes, and queries. Safe to share between threads; keep one per
 * connection, since it remembers where regions are.
 *
 * <pre>{@code
 * Sidekey sidekey = Sidekey.on(connection);
 * sidekey.createIndex(orders, Index.named("by_city").on(city, amount));
 * long matches = sidekey.query(orders).where(city.eq("Lyon")).count();
 * }</pre>
 */
public final class Sidekey {
  private static final long BUILD_POLL_MILLIS = 100;

  private final Connection connection;
  private final Servers servers;
  private final KeyedTables keyed;

  private Sidekey(Connection connection) {
    this.connection = connection;
    this.servers = new Servers(new BlockingTransport(connection));
    this.keyed = new KeyedTables(connection);
  }

  /** The connection stays the caller's to close. */
  public static Sidekey on(Connection connection) {
    return new Sidekey(connection);
  }

  public Query query(TableName table) {
    return new Query(servers, QuerySpec.of(table));
  }

  /** Creates a pre-split table with Sidekey attached. */
  public void createTable(TableName table, KeyLayout layout, String... families)
      throws IOException {
    checkArgument(families.length > 0, "A table needs a column family");
    createTable(
        TableDescriptorBuilder.newBuilder(table)
            .setColumnFamilies(Stream.of(families).map(Sidekey::dataFamily).toList())
            .build(),
        layout,
        List.of(),
        List.of());
  }

  /**
   * Creates a table with its own settings, and with declared columns and indexes from the start.
   */
  public void createTable(
      TableDescriptor table, KeyLayout layout, List<Column<?>> columns, List<Index> indexes)
      throws IOException {
    TableDescriptorBuilder attached = Attachment.attach(table);
    Catalog.setLayout(attached, layout);
    declare(table, attached, columns);
    for (Index index : indexes) {
      IndexCreation.add(attached, index, connection.getConfiguration());
    }
    try (Admin admin = connection.getAdmin()) {
      new JarCheck(admin).require(false);
      if (layout.splitKeys().length == 0) {
        admin.createTable(attached.build());
      } else {
        admin.createTable(attached.build(), layout.splitKeys());
      }
    }
    for (Index index : indexes) {
      awaitIndex(table.getTableName(), index.name(), regions -> {});
    }
  }

  /**
   * The settings that {@link #createTable} gives a family: a row index makes fetching by key quick.
   */
  public static ColumnFamilyDescriptor dataFamily(String name) {
    return ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(name))
        .setDataBlockEncoding(DataBlockEncoding.ROW_INDEX_V1)
        .build();
  }

  /**
   * The table under the application's own keys. Opening it costs one small call to a region, and
   * needs no permission if Sidekey is on the table.
   */
  public Table table(TableName table) throws IOException {
    return keyed.table(table);
  }

  /** Like {@link #table(TableName)} with no call made, for a caller who knows the layout. */
  public Table table(TableName table, KeyLayout layout) throws IOException {
    return keyed.table(table, layout);
  }

  /** Buffered writes under the application's own keys. */
  public BufferedMutator bufferedMutator(TableName table) throws IOException {
    return keyed.mutator(table);
  }

  /** Like {@link #bufferedMutator(TableName)}, with the caller's settings and no call made. */
  public BufferedMutator bufferedMutator(BufferedMutatorParams params, KeyLayout layout)
      throws IOException {
    return keyed.mutator(params, layout);
  }

  public KeyLayout layout(TableName table) throws IOException {
    return Catalog.layout(descriptor(table));
  }

  /**
   * Adds an index to any table, and waits until it is built. The table's regions reopen. It is
   * refused if a server lacks Sidekey's jar or cannot link it, or if most sampled values do not fit
   * their type.
   */
  public void createIndex(TableName table, Index index) throws IOException {
    createIndex(table, index, TypeCheck.SAMPLE);
  }

  public void createIndex(TableName table, Index index, TypeCheck types) throws IOException {
    startIndex(table, index, types);
    awaitIndex(table, index.name(), regions -> {});
  }

  /** Like {@link #createIndex}, but returns while the servers still build. */
  public void startIndex(TableName table, Index index) throws IOException {
    startIndex(table, index, TypeCheck.SAMPLE);
  }

  public void startIndex(TableName table, Index index, TypeCheck types) throws IOException {
    new IndexCreation(editor(table), index).start(types);
  }

  /** A dry run of {@link #createIndex}: it refuses what that would, and changes nothing. */
  public IndexPlan planIndex(TableName table, Index index, TypeCheck types) throws IOException {
    return new IndexCreation(editor(table), index).plan(types);
  }

  /**
   * Waits until every region has built the index, reporting their state as it does. If the build is
   * paused, it refuses with {@link RefusedException.Reason#BUILDING}.
   */
  public void awaitIndex(TableName table, String name, Consumer<List<RegionStatus>> progress)
      throws IOException {
    while (true) {
      Inspector inspector = inspector(table);
      inspector.checkKept(name);
      List<RegionStatus> regions = inspector.status(false);
      progress.accept(regions);
      if (regions.stream().allMatch(region -> region.hasBuilt(name))) {
        return;
      }
      IndexCreation.checkWritable(inspector.table());
      if (Catalog.areBuildsPaused(inspector.table())) {
        throw new RefusedException(
            RefusedException.Reason.BUILDING,
            "Index %s is not built yet, and the builds of table %s are paused. To go on: sidekey index resume %s, or resumeBuilds in Java"
                .formatted(name, table, table));
      }
      Futures.await(Futures.after(BUILD_POLL_MILLIS));
    }
  }

  /**
   * Stops the table's builds and rebuilds where they are; writes are still indexed. Like the two
   * methods below it reopens the table's regions, and may come before the first index.
   */
  public void pauseBuilds(TableName table) throws IOException {
    editor(table).edit((current, next) -> next.setValue(Setting.BUILD_PAUSED.key(), "true"));
  }

  public void resumeBuilds(TableName table) throws IOException {
    editor(table).edit((current, next) -> next.removeValue(Setting.BUILD_PAUSED.key()));
  }

  /** Sets the most rows that each of the table's regions builds in a second. */
  public void setBuildRate(TableName table, long rowsPerSecond) throws IOException {
    Setting rate = Setting.BUILD_ROWS_PER_SECOND;
    checkArgument(
        rowsPerSecond >= 1 && rowsPerSecond <= rate.most(),
        "A rate is 1 to %s rows a second, not %s",
        rate.most(),
        rowsPerSecond);
    editor(table).edit((current, next) -> next.setValue(rate.key(), Long.toString(rowsPerSecond)));
  }

  /** Removes an index. The table's regions reopen, and then reclaim its space. */
  public void dropIndex(TableName table, String name) throws IOException {
    editor(table)
        .edit((current, next) -> {
          if (!Catalog.hasIndex(current, name)) {
            throw Catalog.noSuchIndex(current, name);
          }
          Catalog.removeIndex(next, name);
        });
  }

  /** Without those whose definitions cannot be read, which {@link #problems} names. */
  public List<Index> indexes(TableName table) throws IOException {
    return inspector(table).definitions().stream().map(Catalog.Definition::index).toList();
  }

  /**
   * Records the types of a table's columns for {@link #columns}, in place of any recorded before.
   */
  public void declareColumns(TableName table, List<Column<?>> columns) throws IOException {
    try (Admin admin = connection.getAdmin()) {
      new JarCheck(admin).requireFor(admin.getDescriptor(table));
    }
    editor(table).attachAndEdit((current, next) -> declare(current, next, columns));
  }

  /** The columns whose types the table knows: the declared ones, then those of its indexes. */
  public List<Column<?>> columns(TableName table) throws IOException {
    Inspector inspector = inspector(table);
    return Stream.concat(
            Catalog.declaredColumns(inspector.table()).stream(),
            inspector.definitions().stream()
                .flatMap(definition -> definition.index().columns().stream()))
        .distinct()
        .toList();
  }

  /** The table's regions, in key order. */
  public List<RegionStatus> status(TableName table) throws IOException {
    return status(table, false);
  }

  /**
   * With {@code countRows}, the servers also count each region's rows, or estimate a large one's.
   */
  public List<RegionStatus> status(TableName table, boolean countRows) throws IOException {
    return inspector(table).status(countRows);
  }

  /** The mistakes in the table's Sidekey attributes, such as a shell's {@code alter} can make. */
  public List<String> problems(TableName table) throws IOException {
    return Problems.of(descriptor(table));
  }

  /** Asks every master and live RegionServer whether it has Sidekey's jar. It needs no rights. */
  public List<ServerJar> servers() throws IOException {
    try (Admin admin = connection.getAdmin()) {
      return new JarCheck(admin).survey(true);
    }
  }

  /**
   * Deletes the table's indexes and leaves an ordinary table, whose rows and stored keys are as
   * they were. Its regions reopen, and writers may go on. If it is interrupted, call it again. It
   * also works where the servers cannot run Sidekey.
   */
  public Detachment detach(TableName table) throws IOException {
    try (Admin admin = connection.getAdmin()) {
      OptionalLong attachedSince = AttachmentTime.findAttachedSince(admin, table);
      return Detachment.of(admin, editor(table).detach(), attachedSince);
    }
  }

  /** Compares an index with its table, on the servers. Writers may go on meanwhile. */
  public Verification verify(TableName table, String index) throws IOException {
    return inspector(table).verify(index, false);
  }

  /** Rebuilds an index in the regions where it is wrong, and returns what had been found. */
  public Verification repair(TableName table, String index) throws IOException {
    Verification found = inspector(table).verify(index, true);
    awaitIndex(table, index, regions -> {});
    return found;
  }

  private static void declare(
      TableDescriptor current, TableDescriptorBuilder next, List<Column<?>> columns)
      throws RefusedException {
    for (Column<?> column : columns) {
      Catalog.checkFamily(current, column);
    }
    Catalog.setDeclaredColumns(next, columns);
  }

  private DescriptorEditor editor(TableName table) {
    return new DescriptorEditor(connection, servers, table);
  }

  private Inspector inspector(TableName table) throws IOException {
    return new Inspector(servers, descriptor(table));
  }

  private TableDescriptor descriptor(TableName table) throws IOException {
    try (Admin admin = connection.getAdmin()) {
      return admin.getDescriptor(table);
    }
  }
}
