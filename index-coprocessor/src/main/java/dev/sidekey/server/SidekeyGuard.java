package dev.sidekey.server;

import static java.util.Objects.requireNonNull;

import dev.sidekey.server.hbase.IndexStoreEngine;
import dev.sidekey.server.hbase.Linkage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CoprocessorEnvironment;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.regionserver.ScanOptions;
import org.apache.hadoop.hbase.regionserver.ScanType;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionRequest;
import org.apache.hadoop.hbase.util.Pair;
import org.apache.hadoop.hbase.wal.WALEdit;
import org.jspecify.annotations.Nullable;

/**
 * The observer that runs before all others. It keeps them and clients away from the index family,
 * so that a whole-row request needs no rights on it, and keeps wrong keys out of a hashed table. It
 * also ends what {@link SidekeyCoprocessor} began, since one observer's failure skips the later
 * ones.
 */
public final class SidekeyGuard implements RegionCoprocessor, TransparentObserver {
  private @Nullable IndexFamilyGuard indexFamily;
  private @Nullable KeyCheck keyCheck;

  @Override
  @SuppressWarnings("rawtypes") // as HBase declares it
  public void start(CoprocessorEnvironment environment) {
    if (environment instanceof RegionCoprocessorEnvironment regional) {
      indexFamily = new IndexFamilyGuard(regional.getRegion().getTableDescriptor());
      keyCheck = KeyCheck.create(regional);
    }
  }

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  public void preOpen(ObserverContext<RegionCoprocessorEnvironment> context) throws IOException {
    if (getIndexFamily().hasIndexFamily() && Linkage.findLinkageError().isEmpty()) {
      Hooks.safely(() -> IndexStoreEngine.install(context.getEnvironment().getRegion()));
    }
  }

  @Override
  public void postOpen(ObserverContext<RegionCoprocessorEnvironment> context) {
    Parts parts = findParts(context);
    if (parts != null) {
      parts.region.opened();
    }
  }

  @Override
  public void postClose(ObserverContext<RegionCoprocessorEnvironment> context, boolean aborted) {
    Parts parts = findParts(context);
    if (parts != null && !aborted) {
      parts.region.host().custody().afterClose();
    }
  }

  @Override
  public void preGetOp(
      ObserverContext<RegionCoprocessorEnvironment> context, Get get, List<Cell> result)
      throws IOException {
    Hooks.safely(() -> getIndexFamily().hideFromRead(get, get.getFamilyMap()));
  }

  @Override
  public boolean preExists(
      ObserverContext<RegionCoprocessorEnvironment> context, Get get, boolean exists)
      throws IOException {
    Hooks.safely(() -> getIndexFamily().hideFromRead(get, get.getFamilyMap()));
    return exists;
  }

  @Override
  public void preScannerOpen(ObserverContext<RegionCoprocessorEnvironment> context, Scan scan)
      throws IOException {
    Hooks.safely(() -> getIndexFamily().hideFromRead(scan, scan.getFamilyMap()));
  }

  @Override
  public void preStoreScannerOpen(
      ObserverContext<RegionCoprocessorEnvironment> context, Store store, ScanOptions options) {
    getIndexFamily().hideFromStoreScanner(store, options);
  }

  @Override
  public RegionScanner postScannerOpen(
      ObserverContext<RegionCoprocessorEnvironment> context, Scan scan, RegionScanner scanner)
      throws IOException {
    Hooks.runOnParts(findParts(context), parts -> parts.scans.start(scan, scanner));
    return scanner;
  }

  @Override
  public void prePut(ObserverContext<RegionCoprocessorEnvironment> context, Put put, WALEdit edit)
      throws IOException {
    Hooks.safely(() -> {
      if (getIndexFamily().dropEntries(put)) {
        context.bypass();
      } else {
        requireNonNull(keyCheck).checkWrite(put);
      }
    });
  }

  /** By now a delete of the whole row names every family. */
  @Override
  public void preDelete(
      ObserverContext<RegionCoprocessorEnvironment> context, Delete delete, WALEdit edit)
      throws IOException {
    Hooks.safely(() -> {
      if (getIndexFamily().dropEntries(delete)) {
        context.bypass();
      }
    });
  }

  @Override
  public @Nullable Result preIncrement(
      ObserverContext<RegionCoprocessorEnvironment> context, Increment increment, WALEdit edit)
      throws IOException {
    Hooks.safely(() -> checkIncrementOrAppend(increment));
    return null;
  }

  @Override
  public @Nullable Result preAppend(
      ObserverContext<RegionCoprocessorEnvironment> context, Append append, WALEdit edit)
      throws IOException {
    Hooks.safely(() -> checkIncrementOrAppend(append));
    return null;
  }

  @Override
  public CheckAndMutateResult preCheckAndMutate(
      ObserverContext<RegionCoprocessorEnvironment> context,
      CheckAndMutate request,
      CheckAndMutateResult result)
      throws IOException {
    getIndexFamily().checkReadable(request.getFamily());
    return result;
  }

  @Override
  public void postBatchMutate(
      ObserverContext<RegionCoprocessorEnvironment> context,
      MiniBatchOperationInProgress<Mutation> batch)
      throws IOException {
    Hooks.runOnParts(findParts(context), parts -> parts.miniBatches.finish(batch));
  }

  @Override
  public void postBatchMutateIndispensably(
      ObserverContext<RegionCoprocessorEnvironment> context,
      MiniBatchOperationInProgress<Mutation> batch,
      boolean success)
      throws IOException {
    postBatchMutate(context, batch);
  }

  @Override
  public void postCloseRegionOperation(
      ObserverContext<RegionCoprocessorEnvironment> context, Region.Operation operation)
      throws IOException {
    if (operation == Region.Operation.ANY) {
      Hooks.runOnParts(findParts(context), parts -> parts.rowProcessors.endOperation());
    }
  }

  @Override
  public InternalScanner preFlush(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Store store,
      InternalScanner scanner,
      FlushLifeCycleTracker tracker)
      throws IOException {
    return wrapInput(context, "preFlush", store, scanner);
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
    return wrapInput(context, "preCompact", store, scanner);
  }

  @Override
  public void preBulkLoadHFile(
      ObserverContext<RegionCoprocessorEnvironment> context, List<Pair<byte[], String>> files)
      throws IOException {
    Hooks.safely(() -> getIndexFamily().dropFiles(files));
  }

  @Override
  public void postBulkLoadHFile(
      ObserverContext<RegionCoprocessorEnvironment> context,
      List<Pair<byte[], String>> files,
      Map<byte[], List<Path>> loaded)
      throws IOException {
    Hooks.runOnParts(findParts(context), parts -> parts.bulkLoader.finish());
  }

  private static InternalScanner wrapInput(
      ObserverContext<RegionCoprocessorEnvironment> context,
      String hookName,
      Store store,
      InternalScanner scanner)
      throws IOException {
    Parts parts = findParts(context);
    return parts == null
        ? scanner
        : Hooks.safelyGet(() -> parts.rewrites.wrapInput(hookName, store, scanner));
  }

  private void checkIncrementOrAppend(Mutation mutation) throws IOException {
    for (byte[] family : mutation.getFamilyCellMap().keySet()) {
      getIndexFamily().checkReadable(family);
    }
    requireNonNull(keyCheck).checkWrite(mutation);
  }

  private IndexFamilyGuard getIndexFamily() {
    return requireNonNull(indexFamily);
  }

  private static @Nullable Parts findParts(ObserverContext<RegionCoprocessorEnvironment> context) {
    return Parts.find(context.getEnvironment().getRegion());
  }
}
