package dev.sidekey.server;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Problems;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.server.hbase.LoadedFile;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;
import org.slf4j.LoggerFactory;

/**
 * Refuses row keys that lack the prefix of the table's key layout. The checks of deletes and bulk
 * loads read rows and files, so they must follow HBase's access checks.
 */
record KeyCheck(RegionCoprocessorEnvironment environment, KeyLayout layout) {
  private static final int STEP_ROWS = 2000;

  /** Reading more of one file could outlast the load's RPC. */
  private static final long MAX_CHECKED_BYTES = 256 << 20;

  static KeyCheck create(RegionCoprocessorEnvironment environment) {
    TableDescriptor table = environment.getRegion().getTableDescriptor();
    String problem = Problems.ofLayout(table);
    if (problem != null) {
      LoggerFactory.getLogger(KeyCheck.class).warn("Not checking row keys. {}", problem);
    }
    return new KeyCheck(environment, problem == null ? Catalog.layout(table) : KeyLayout.plain());
  }

  void checkWrite(Mutation mutation) throws IOException {
    if (lacksPrefix(mutation)) {
      throw createRefusal(mutation.getRow());
    }
  }

  /** A row from before the layout, or a replicated one, must stay deletable. */
  void checkDelete(Delete delete) throws IOException {
    if (lacksPrefix(delete) && !exists(delete.getRow())) {
      throw createRefusal(delete.getRow());
    }
  }

  /** {@code files} holds each one's family and path. */
  void checkBulkLoad(List<Pair<byte[], String>> files) throws IOException {
    // A layout without a prefix accepts every key, even the empty one.
    if (layout.accepts(HConstants.EMPTY_BYTE_ARRAY) || LoadedFile.isReplicated()) {
      return;
    }
    for (Pair<byte[], String> location : files) {
      try (LoadedFile file = new LoadedFile(environment.getConfiguration(), location.getSecond())) {
        double checkedShare = Math.min(1, (double) MAX_CHECKED_BYTES / file.bytes());
        checkRows(file, (long) Math.ceil(checkedShare * file.cells()));
      }
    }
  }

  private void checkRows(LoadedFile file, long maxCells) throws IOException {
    List<byte[]> rows;
    do {
      rows = file.nextRows(STEP_ROWS);
      for (byte[] row : rows) {
        if (!layout.accepts(row)) {
          throw createRefusal(row);
        }
      }
    } while (!rows.isEmpty() && file.getCellsRead() < maxCells);
  }

  /** HBase retries a refused replicated edit for ever, so those pass. */
  private boolean lacksPrefix(Mutation mutation) {
    return !layout.accepts(mutation.getRow()) && mutation.getClusterIds().isEmpty();
  }

  private boolean exists(byte[] row) throws IOException {
    Get get = new Get(row).setFilter(new FirstKeyOnlyFilter());
    return !environment.getRegion().get(get, false).isEmpty();
  }

  private DoNotRetryIOException createRefusal(byte[] row) {
    return new DoNotRetryIOException(
        "This table has the key layout "
            + layout.name()
            + ", which puts a byte before each key, and "
            + Bytes.toStringBinary(row)
            + " lacks its own, so no Get would find the row. Write through Sidekey.table(name), or as "
            + Bytes.toStringBinary(layout.storedKey(row)));
  }
}
