package dev.sidekey.bench.systems;

import dev.sidekey.bench.orders.FoundRow;
import dev.sidekey.bench.orders.Order;
import dev.sidekey.bench.orders.Question;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression;

/**
 * A Phoenix table with the same stored keys, regions and data family as the others. Its global
 * indexes are not salted, so that a lookup is one call.
 */
public final class PhoenixStore implements OrderStore {
  private static final String COLUMNS = "k, ref, cust, city, amt, status, note";

  /** Phoenix's kinds of index. */
  public enum Kind {
    LOCAL,
    UNCOVERED,
    COVERING;

    public String system() {
      return "phoenix-" + name().toLowerCase(Locale.ROOT);
    }
  }

  private final HBaseTables tables;
  private final Kind kind;
  private final TableName name;
  private final PhoenixSessions sessions;
  private final List<TableName> indexTables = new ArrayList<>();
  private final Set<String> checkedQueries = ConcurrentHashMap.newKeySet();
  private int indexes;

  public PhoenixStore(HBaseTables tables, Kind kind, int indexes) throws Exception {
    this.tables = tables;
    this.kind = kind;
    this.name = tables.newName();
    this.sessions = new PhoenixSessions(tables.server().port());
    byte[][] splits = tables.layout().splitKeys();
    PreparedStatement create =
        sessions.prepared(
            "CREATE TABLE "
                + name
                + " (k BINARY(14) PRIMARY KEY, ref VARCHAR, cust VARCHAR, city VARCHAR, amt BIGINT, status VARCHAR, note VARBINARY)"
                + " DATA_BLOCK_ENCODING='ROW_INDEX_V1', BLOOMFILTER='ROW', UPDATE_CACHE_FREQUENCY='NEVER'"
                + (splits.length == 0
                    ? ""
                    : " SPLIT ON ("
                        + String.join(",", Collections.nCopies(splits.length, "?"))
                        + ")"));
    for (int i = 0; i < splits.length; i++) {
      create.setBytes(i + 1, splits[i]);
    }
    create.execute();
    while (this.indexes < indexes) {
      addIndex();
    }
  }

  @Override
  public String system() {
    return kind.system();
  }

  @Override
  public void addIndex() throws Exception {
    String column = INDEXED.get(indexes++);
    String definition = " INDEX " + indexOn(column) + " ON " + name + " (" + column + ")";
    // A covering index is there for speed, and the others for their size.
    sessions
        .prepared(
            switch (kind) {
              case LOCAL -> "CREATE LOCAL" + definition;
              case UNCOVERED ->
                  "CREATE UNCOVERED" + definition + " DATA_BLOCK_ENCODING='FAST_DIFF'";
              case COVERING ->
                  "CREATE"
                      + definition
                      + " INCLUDE ("
                      + COLUMNS.replace("k, ", "").replace(column + ", ", "")
                      + ") DATA_BLOCK_ENCODING='ROW_INDEX_V1'";
            })
        .execute();
    if (kind != Kind.LOCAL) {
      indexTables.add(TableName.valueOf(indexOn(column)));
    }
  }

  @Override
  public void write(List<Order> orders, Change change) throws SQLException {
    PreparedStatement upsert =
        sessions.prepared(
            "UPSERT INTO "
                + name
                + switch (change) {
                  case WHOLE_ROW ->
                      " (k, cust, city, amt, ref, status, note) VALUES (?,?,?,?,?,?,?)";
                  case CUSTOMER_CITY_AND_AMOUNT -> " (k, cust, city, amt) VALUES (?,?,?,?)";
                  case STATUS -> " (k, status) VALUES (?,?)";
                });
    KeyLayout layout = tables.layout();
    for (Order order : orders) {
      upsert.setBytes(1, layout.storedKey(order.key()));
      upsert.setString(2, change == Change.STATUS ? order.status() : order.customer());
      if (change != Change.STATUS) {
        upsert.setString(3, order.city());
        upsert.setLong(4, order.amount());
      }
      if (change == Change.WHOLE_ROW) {
        upsert.setString(5, order.ref());
        upsert.setString(6, order.status());
        upsert.setBytes(7, order.note());
      }
      upsert.addBatch();
    }
    upsert.executeBatch();
    upsert.getConnection().commit();
  }

  @Override
  public void flush() throws IOException {
    for (TableName table : allTables()) {
      tables.flush(table);
    }
  }

  /** Its indexes get the compression that Sidekey's have. */
  @Override
  public void compact() throws Exception {
    try (Admin admin = tables.connection().getAdmin()) {
      for (TableName table : allTables()) {
        for (ColumnFamilyDescriptor family : admin.getDescriptor(table).getColumnFamilies()) {
          if (holdsIndex(table, family.getNameAsString())
              && family.getMajorCompactionCompressionType() != Compression.Algorithm.GZ) {
            admin.modifyColumnFamily(
                table,
                ColumnFamilyDescriptorBuilder.newBuilder(family)
                    .setMajorCompactionCompressionType(Compression.Algorithm.GZ)
                    .build());
          }
        }
        tables.compact(table);
      }
    }
  }

  @Override
  public long indexBytes() throws IOException {
    long bytes = 0;
    for (TableName table : allTables()) {
      bytes += tables.bytes(table, family -> holdsIndex(table, family));
    }
    return bytes;
  }

  @Override
  public List<Finder> finders() {
    return Stream.of("", "SMALL", "SMALL SERIAL")
        .<Finder>map(hints -> (question, rows) -> find(question, hints, rows))
        .toList();
  }

  private long find(Question question, String hints, Sink rows) throws Exception {
    String range = "amt >= ? AND amt < ?";
    String sql =
        switch (question.kind()) {
          case REF -> select(COLUMNS, "ref", hints, "ref = ?");
          case CUSTOMER -> select(COLUMNS, "cust", hints, "cust = ?");
          case CITY -> select(COLUMNS, "city", hints, "city = ?");
          case TOP ->
              select(COLUMNS, "amt", hints, range + " ORDER BY amt LIMIT " + Question.TOP_ROWS);
          case COUNT -> select("COUNT(*)", "amt", hints, range);
          case CITY_AND_AMOUNT -> select(COLUMNS, "city", hints, "city = ? AND " + range);
        };
    if (checkedQueries.add(sql)) {
      checkUsesIndex(sql, question);
    }
    try (ResultSet found = run(sql, question)) {
      FoundRow row = new Found(found, tables.layout());
      while (found.next()) {
        if (question.kind() == Question.Kind.COUNT) {
          return found.getLong(1);
        }
        rows.accept(row);
      }
    }
    return 0;
  }

  private void checkUsesIndex(String sql, Question question) throws SQLException {
    try (ResultSet plan = run("EXPLAIN " + sql, question)) {
      String step = plan.next() ? plan.getString(1) : "";
      if (!step.contains("RANGE SCAN")) {
        throw new IllegalStateException(system() + " uses no index for " + sql + ": " + step);
      }
    }
  }

  private ResultSet run(String sql, Question question) throws SQLException {
    PreparedStatement statement = sessions.prepared(sql);
    int next = 1;
    if (!question.value().isEmpty()) {
      statement.setString(next++, question.value());
    }
    if (sql.contains("amt >=")) {
      statement.setLong(next, question.from());
      statement.setLong(next + 1, question.to());
    }
    return statement.executeQuery();
  }

  private String select(String columns, String indexed, String hints, String where) {
    return "SELECT /*+ INDEX("
        + name
        + " "
        + indexOn(indexed)
        + ") "
        + hints
        + " */ "
        + columns
        + " FROM "
        + name
        + " WHERE "
        + where;
  }

  private String indexOn(String column) {
    return name + "_" + column.toUpperCase(Locale.ROOT);
  }

  private boolean holdsIndex(TableName table, String family) {
    return !table.equals(name) || family.startsWith("L#");
  }

  private List<TableName> allTables() {
    return Stream.concat(Stream.of(name), indexTables.stream()).toList();
  }

  private record Found(ResultSet row, KeyLayout layout) implements FoundRow {
    @Override
    public byte[] key() throws SQLException {
      return layout.applicationKey(row.getBytes(1));
    }

    @Override
    public long amount() throws SQLException {
      return row.getLong(5);
    }

    @Override
    public Order whole() throws SQLException {
      return new Order(
          key(),
          row.getString(2),
          row.getString(3),
          row.getString(4),
          amount(),
          row.getString(6),
          row.getBytes(7));
    }
  }

  @Override
  public void close() throws IOException {
    try (sessions) {
      sessions.prepared("DROP TABLE " + name).execute();
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }
}
