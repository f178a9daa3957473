package dev.sidekey.server;

import com.google.protobuf.Service;
import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Problems;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.server.hbase.HostRegion;
import dev.sidekey.server.hbase.Linkage;
import dev.sidekey.server.hbase.OtherObservers;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.server.store.Keyspace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CoprocessorEnvironment;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.exceptions.UnknownProtocolException;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.ScanOptions;
import org.apache.hadoop.hbase.regionserver.ScanType;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.StoreFile;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionRequest;
import org.apache.hadoop.hbase.util.Pair;
import org.apache.hadoop.hbase.wal.WALEdit;
import org.apache.hadoop.hbase.wal.WALKey;
import org.jspecify.annotations.Nullable;

/**
 * Maintains a table's indexes and answers queries. It runs after every other observer, and is
 * inactive on replicas, on tables that are not properly attached, and on an HBase that it does not
 * link against.
 */
public final class SidekeyCoprocessor implements RegionCoprocessor, TransparentObserver {
  private @Nullable Parts parts;

  /** Why it is inactive, where that is a fault. */
  private @Nullable String problem;

  private RegionObserver observer = this;
  private @Nullable KeyCheck keyCheck;

  @Override
  @SuppressWarnings("rawtypes") // as HBase declares it
  public void start(CoprocessorEnvironment environment) {
    if (environment instanceof RegionCoprocessorEnvironment regional) {
      TableDescriptor table = regional.getRegion().getTableDescriptor();
      if (!table.hasCoprocessor(Catalog.GUARD)) {
        // The indexes are not kept then, but the entries that the table has must stay hidden.
        SidekeyGuard guard = new SidekeyGuard();
        guard.start(environment);
        observer = guard;
      }
      keyCheck = Linkage.findLinkageError().isEmpty() ? KeyCheck.create(regional) : null;
      problem = Linkage.findLinkageError().orElseGet(() -> Problems.ofAttachment(table));
      if (problem == null
          && Catalog.hasIndexFamily(table)
          && regional.getRegionInfo().getReplicaId() == RegionInfo.DEFAULT_REPLICA_ID) {
        OtherObservers.runLast(regional);
        parts = findOrCreateParts(regional);
      }
    }
  }

  private static Parts findOrCreateParts(RegionCoprocessorEnvironment environment) {
    Parts existing = Parts.find(environment.getRegion());
    if (existing != null) {
      if (!existing.region.host().hasSidekeyLoaded()) {
        existing.region.invalidate(-1L);
      }
      return existing;
    }
    HostRegion host = new HostRegion(environment);
    // Enabling a table's replication makes every family global, but each cluster has its own
    // entries.
    host.keepLocal(Keyspace.FAMILY);
    Parts created = new Parts(environment.getRegion(), host);
    if (host.hasCoprocessorHost()) {
      created.open();
    }
    return created;
  }

  @Override
  @SuppressWarnings("rawtypes") // as HBase declares it
  public void stop(CoprocessorEnvironment environment) {
    if (parts != null) {
      parts.close();
    }
  }

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(observer);
  }

  @Override
  public Iterable<Service> getServices() {
    // HBase asks for these before it calls start.
    return List.of(
        new Endpoint(
            this::parts,
            () -> regionsOf(parts().region.host().siblings(SidekeyCoprocessor.class))));
  }

  private Parts parts() throws IOException {
    if (problem != null) {
      throw new RefusedException(RefusedException.Reason.NO_INDEX, problem);
    }
    if (parts == null) {
      throw new UnknownProtocolException("Sidekey is at rest in this region");
    }
    return parts;
  }

  @Override
  public void preOpen(ObserverContext<RegionCoprocessorEnvironment> context) throws IOException {
    hook(parts -> {
      parts.region.host().custody().beforeOpen();
      parts.open();
    });
  }

  @Override
  public void prePut(ObserverContext<RegionCoprocessorEnvironment> context, Put put, WALEdit edit)
      throws IOException {
    hook(parts -> parts.miniBatches.prepare());
  }

  @Override
  public void preDelete(
      ObserverContext<RegionCoprocessorEnvironment> context, Delete delete, WALEdit edit)
      throws IOException {
    KeyCheck keys = keyCheck;
    if (keys != null) {
      Hooks.safely(() -> keys.checkDelete(delete));
    }
    hook(parts -> parts.miniBatches.prepare());
  }

  @Override
  public @Nullable Result preIncrement(
      ObserverContext<RegionCoprocessorEnvironment> context, Increment increment, WALEdit edit)
      throws IOException {
    hook(parts -> parts.miniBatches.prepare());
    return null;
  }

  @Override
  public @Nullable Result preAppend(
      ObserverContext<RegionCoprocessorEnvironment> context, Append append, WALEdit edit)
      throws IOException {
    hook(parts -> parts.miniBatches.prepare());
    return null;
  }

  @Override
  public List<Pair<Cell, Cell>> postIncrementBeforeWAL(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Mutation mutation,
      List<Pair<Cell, Cell>> oldAndNew)
      throws IOException {
    hook(parts ->
        parts.miniBatches.noteResults(mutation, oldAndNew.stream().map(Pair::getSecond).toList()));
    return oldAndNew;
  }

  @Override
  public List<Pair<Cell, Cell>> postAppendBeforeWAL(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Mutation mutation,
      List<Pair<Cell, Cell>> oldAndNew)
      throws IOException {
    return postIncrementBeforeWAL(context, mutation, oldAndNew);
  }

  @Override
  public void preBatchMutate(
      ObserverContext<RegionCoprocessorEnvironment> context,
      MiniBatchOperationInProgress<Mutation> batch)
      throws IOException {
    hook(parts -> parts.miniBatches.addIndexCells(batch));
  }

  @Override
  public void postBatchMutateIndispensably(
      ObserverContext<RegionCoprocessorEnvironment> context,
      MiniBatchOperationInProgress<Mutation> batch,
      boolean success)
      throws IOException {
    if (success) {
      hook(parts -> parts.miniBatches.awaitMemStoreRoom(batch));
    }
  }

  /** It must never throw for a snapshot: HBase would keep the stores' archive locks for good. */
  @Override
  public void postStartRegionOperation(
      ObserverContext<RegionCoprocessorEnvironment> context, Region.Operation operation)
      throws IOException {
    if (operation == Region.Operation.ANY) {
      hook(parts -> parts.rowProcessors.startOperation());
    }
  }

  @Override
  public void preWALAppend(
      ObserverContext<RegionCoprocessorEnvironment> context, WALKey key, WALEdit edit)
      throws IOException {
    hook(parts -> parts.rowProcessors.markRows(edit));
  }

  @Override
  public void preScannerOpen(ObserverContext<RegionCoprocessorEnvironment> context, Scan scan)
      throws IOException {
    hook(parts -> parts.scans.addFilter(scan));
  }

  @Override
  public void preFlushScannerOpen(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Store store,
      ScanOptions options,
      FlushLifeCycleTracker tracker)
      throws IOException {
    hook(parts -> parts.rewrites.checkOptions(null, store, options));
  }

  @Override
  public InternalScanner preFlush(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Store store,
      InternalScanner scanner,
      FlushLifeCycleTracker tracker)
      throws IOException {
    Parts here = parts;
    return here == null
        ? scanner
        : Hooks.safelyGet(() -> here.rewrites.wrapOutput(null, store, scanner));
  }

  @Override
  public void preCompactScannerOpen(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Store store,
      ScanType type,
      ScanOptions options,
      CompactionLifeCycleTracker tracker,
      CompactionRequest request)
      throws IOException {
    hook(parts -> parts.rewrites.checkOptions(request, store, options));
  }

  @Override
  public InternalScanner preCompact(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Store store,
      InternalScanner scanner,
      ScanType type,
      CompactionLifeCycleTracker tracker,
      CompactionRequest request)
      throws IOException {
    Parts here = parts;
    if (here == null) {
      return scanner;
    }
    return Hooks.safelyGet(() -> {
      InternalScanner output = here.rewrites.wrapOutput(request, store, scanner);
      return store.getColumnFamilyName().equals(Catalog.INDEX_FAMILY)
          ? here.packing.rewrite(output, request)
          : output;
    });
  }

  @Override
  public void postCompact(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Store store,
      StoreFile file,
      CompactionLifeCycleTracker tracker,
      CompactionRequest request)
      throws IOException {
    hook(parts -> parts.upkeep.wake());
  }

  @Override
  public void postFlush(
      ObserverContext<RegionCoprocessorEnvironment> context, FlushLifeCycleTracker tracker)
      throws IOException {
    hook(parts -> parts.upkeep.wake());
  }

  @Override
  public void preBulkLoadHFile(
      ObserverContext<RegionCoprocessorEnvironment> context, List<Pair<byte[], String>> files)
      throws IOException {
    KeyCheck keys = keyCheck;
    if (keys != null) {
      Hooks.safely(() -> keys.checkBulkLoad(files));
    }
    hook(parts -> parts.bulkLoader.prepare(files));
  }

  @Override
  public void preCommitStoreFile(
      ObserverContext<RegionCoprocessorEnvironment> context,
      byte[] family,
      List<Pair<Path, Path>> files)
      throws IOException {
    hook(parts -> parts.bulkLoader.beforeCommit());
  }

  private void hook(Hooks.PartsAction action) throws IOException {
    Hooks.runOnParts(parts, action);
  }

  private static List<IndexedRegion> regionsOf(List<SidekeyCoprocessor> coprocessors) {
    List<IndexedRegion> regions = new ArrayList<>(coprocessors.size());
    for (SidekeyCoprocessor coprocessor : coprocessors) {
      if (coprocessor.parts != null) {
        regions.add(coprocessor.parts.region);
      }
    }
    return regions;
  }
}
