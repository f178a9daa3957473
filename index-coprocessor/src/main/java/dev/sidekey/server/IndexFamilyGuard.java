package dev.sidekey.server;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.server.store.Keyspace;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Query;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.regionserver.ScanOptions;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.util.Pair;
import org.jspecify.annotations.Nullable;

/** Takes the index family out of the requests of clients and of other coprocessors. */
record IndexFamilyGuard(TableDescriptor table, boolean hasIndexFamily) {
  /** Shorter than the age of any entry, whose timestamp is always 1. */
  private static final long EXPIRED_TTL_MILLIS = 1;

  /** It does nothing if the table has no such family, or one of the user's own. */
  IndexFamilyGuard(TableDescriptor table) {
    this(table, Catalog.hasIndexFamily(table));
  }

  /** {@code families} is the family map of {@code read}. */
  <V> void hideFromRead(Query read, Map<byte[], @Nullable V> families) {
    if (!hasIndexFamily) {
      return;
    }
    if (families.isEmpty()) {
      table.getColumnFamilyNames().forEach(family -> families.put(family, null));
    }
    if (families.size() > 1) {
      families.remove(Keyspace.FAMILY);
    } else if (families.containsKey(Keyspace.FAMILY)) {
      // Tools such as the Canary read each family. A request left with none would read them all.
      read.setColumnFamilyTimeRange(Keyspace.FAMILY, 0, 0);
    }
  }

  /** For the reads that pass no hook of a Get or a Scan: other coprocessors', and conditions. */
  void hideFromStoreScanner(Store store, ScanOptions options) {
    if (isIndexFamily(store.getColumnFamilyDescriptor().getName())) {
      options.setTTL(EXPIRED_TTL_MILLIS);
    }
  }

  /**
   * Replication, WALPlayer and restores bring the entries of the region that wrote the log. Returns
   * whether {@code mutation} had nothing else, and must be skipped.
   */
  boolean dropEntries(Mutation mutation) {
    Map<byte[], List<Cell>> cells = mutation.getFamilyCellMap();
    return hasIndexFamily && cells.remove(Keyspace.FAMILY) != null && cells.isEmpty();
  }

  /** Takes the files with another region's entries out of a bulk load, and leaves them on disk. */
  void dropFiles(List<Pair<byte[], String>> familiesAndPaths) {
    familiesAndPaths.removeIf(file -> isIndexFamily(file.getFirst()));
  }

  /** Refuses an operation whose result would depend on the index family. */
  void checkReadable(byte @Nullable [] family) throws DoNotRetryIOException {
    if (isIndexFamily(family)) {
      throw new DoNotRetryIOException(
          "Family "
              + Catalog.INDEX_FAMILY
              + " holds Sidekey's index entries, and clients can neither read nor write it");
    }
  }

  private boolean isIndexFamily(byte @Nullable [] family) {
    return hasIndexFamily && Arrays.equals(family, Keyspace.FAMILY);
  }
}
