package dev.sidekey.it.limits;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import dev.sidekey.client.Sidekey;
import dev.sidekey.embedded.EmbeddedHBase;
import dev.sidekey.it.Crowd;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.util.MemorySizeUtil;
import org.apache.hadoop.hbase.regionserver.MemStoreLAB;
import org.apache.hadoop.hbase.util.Bytes;

/** The process of {@link HeapTest}: a server with HBase's default settings, and its clients. */
final class HeapServer {
  private static final int WRITER_COUNT = 24;
  private static final int ELEMENT_COUNT = 1000;
  private static final int COLUMN_COUNT = 8;
  private static final long MAX_BYTES_PER_REGION = 100_000;
  private static final Column<String> TAGS = Column.text("d:tags");

  private final Connection connection;
  private final Sidekey sidekey;
  private final int scale;

  private HeapServer(Connection connection, int scale) {
    this.connection = connection;
    this.sidekey = Sidekey.on(connection);
    this.scale = scale;
  }

  /** Arguments: the data directory, and the scale of the load. */
  static void main(String[] arguments) {
    try {
      var settings = new Configuration(false);
      settings.setInt(MemStoreLAB.CHUNK_SIZE_KEY, MemStoreLAB.CHUNK_SIZE_DEFAULT);
      settings.setInt(MemStoreLAB.MAX_ALLOC_KEY, MemStoreLAB.MAX_ALLOC_DEFAULT);
      settings.setBoolean(MemStoreLAB.USEMSLAB_KEY, MemStoreLAB.USEMSLAB_DEFAULT);
      settings.setFloat(MemorySizeUtil.MEMSTORE_SIZE_KEY, MemorySizeUtil.DEFAULT_MEMSTORE_SIZE);
      settings.setFloat(
          HConstants.HFILE_BLOCK_CACHE_SIZE_KEY, HConstants.HFILE_BLOCK_CACHE_SIZE_DEFAULT);
      var hbase = EmbeddedHBase.start(Path.of(arguments[0]), 0, 1, settings);
      var server =
          new HeapServer(
              ConnectionFactory.createConnection(hbase.configuration()),
              Integer.parseInt(arguments[1]));
      server.indexEmptyRegions();
      server.writeArrays();
      server.writeUnderManyIndexes();
    } catch (Exception | AssertionError e) {
      System.out.println(Throwables.getStackTraceAsString(e));
      Runtime.getRuntime().halt(1);
    }
    Runtime.getRuntime().halt(0);
  }

  private void indexEmptyRegions() throws IOException {
    int regionCount = 100 * scale;
    TableName small = createTable("warm_up", 1);
    sidekey.createIndex(small, Index.named("by_tags").on(TAGS));
    TableName table = createTable("regions", regionCount);
    long before = measureLiveBytes();

    sidekey.createIndex(table, Index.named("by_tags").on(TAGS));

    long bytesPerRegion = (measureLiveBytes() - before) / regionCount;
    System.out.println("Heap for an index in an empty region: " + bytesPerRegion + " bytes");
    assertThat(bytesPerRegion).isLessThan(MAX_BYTES_PER_REGION);
    try (Admin admin = connection.getAdmin()) {
      admin.disableTable(table);
    }
  }

  private void writeArrays() throws Exception {
    TableName table = createTable("arrays", COLUMN_COUNT);
    sidekey.createIndex(table, Index.named("by_tag").on(TAGS.elements()));
    String tags = IntStream.range(0, ELEMENT_COUNT).boxed().toList().toString();
    int rowCount = 75 * scale;

    writeConcurrently(table, rowCount, put -> TAGS.addTo(put, tags));

    sidekey.createIndex(table, Index.named("built").on(TAGS.elements().desc()));

    for (String index : List.of("by_tag", "built")) {
      assertThat(sidekey.query(table).where(TAGS.elements().eq("7")).useIndex(index).count())
          .isEqualTo((long) WRITER_COUNT * rowCount);
    }
  }

  private void writeUnderManyIndexes() throws Exception {
    List<Column<String>> columns =
        IntStream.range(0, COLUMN_COUNT).mapToObj(i -> Column.text("d:c" + i)).toList();
    List<Index> indexes =
        IntStream.range(0, COLUMN_COUNT * COLUMN_COUNT)
            .mapToObj(i -> Index.named("i" + i).on(columns.get(i % COLUMN_COUNT)))
            .toList();
    TableDescriptor table = describeTable("many_indexes");
    sidekey.createTable(table, KeyLayout.plain(), List.of(), indexes);
    int rowCount = 600 * scale;

    writeConcurrently(
        table.getTableName(),
        rowCount,
        put -> columns.forEach(column -> column.addTo(put, "value")));

    assertThat(sidekey.query(table.getTableName()).where(columns.getLast().eq("value")).count())
        .isEqualTo((long) WRITER_COUNT * rowCount);
  }

  /** Each writer sends one batch of {@code rowCount} puts. */
  private void writeConcurrently(TableName name, int rowCount, Consumer<Put> addCells)
      throws InterruptedException {
    try (Crowd writers = new Crowd()) {
      for (int i = 0; i < WRITER_COUNT; i++) {
        byte[] prefix = Bytes.toBytes((short) (i << 11));
        List<Put> puts =
            IntStream.range(0, rowCount)
                .mapToObj(row -> new Put(Bytes.add(prefix, Bytes.toBytes(row))))
                .toList();
        puts.forEach(addCells);
        writers.once(
            "writer-" + i,
            () -> {
              try (Table table = connection.getTable(name)) {
                table.put(puts);
              }
            });
      }
    }
  }

  private TableName createTable(String name, int regionCount) throws IOException {
    TableDescriptor table = describeTable(name);
    byte[][] splitKeys =
        IntStream.range(1, regionCount)
            .mapToObj(i -> Bytes.toBytes((short) (i * 65_536 / regionCount)))
            .toArray(byte[][]::new);
    try (Admin admin = connection.getAdmin()) {
      admin.createTable(table, splitKeys);
    }
    return table.getTableName();
  }

  private static TableDescriptor describeTable(String name) {
    return TableDescriptorBuilder.newBuilder(TableName.valueOf(name))
        .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"))
        .build();
  }

  private static long measureLiveBytes() {
    var memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return memory.getHeapMemoryUsage().getUsed();
  }
}
