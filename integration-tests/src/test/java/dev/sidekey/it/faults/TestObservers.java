package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.put;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.Coprocessor;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.regionserver.ScanType;
import org.apache.hadoop.hbase.regionserver.ScannerContext;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionRequest;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;
import org.apache.hadoop.hbase.wal.WALEdit;
import org.apache.hadoop.hbase.wal.WALKey;

/** Coprocessors of other vendors, as the scenarios need them. Mutations' attributes steer them. */
public final class TestObservers {
  static final String ADD_TO_ROW = "addToRow";
  static final String DELETE_ROW = "deleteRow";
  static final String WRITE_BEFORE = "writeBefore";
  static final String WRITE_AFTER = "writeAfter";

  private TestObservers() {}

  static Consumer<TableDescriptorBuilder> load(Class<? extends Base> observer, int priority) {
    return table -> {
      try {
        table.setCoprocessor(
            CoprocessorDescriptorBuilder.newBuilder(observer.getName())
                .setPriority(priority)
                .build());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  static Consumer<TableDescriptorBuilder> load(Class<? extends Base> observer) {
    return load(observer, Coprocessor.PRIORITY_USER);
  }

  static <O extends Base> O findInstance(Subject table, Class<O> observer) {
    return table.regionOf("r").getCoprocessorHost().findCoprocessor(observer);
  }

  /** A coprocessor that is its own observer. */
  public abstract static class Base implements RegionCoprocessor, RegionObserver {
    @Override
    public Optional<RegionObserver> getRegionObserver() {
      return Optional.of(this);
    }
  }

  /** Adds operations to mini-batches, and writes to its own region from its hooks. */
  public static final class Writing extends Base {
    @Override
    public void preBatchMutate(
        ObserverContext<RegionCoprocessorEnvironment> context,
        MiniBatchOperationInProgress<Mutation> batch)
        throws IOException {
      for (int i = 0; i < batch.size(); i++) {
        Mutation mutation = batch.getOperation(i);
        long now = System.currentTimeMillis();
        byte[] row = mutation.getAttribute(ADD_TO_ROW);
        if (row != null) {
          batch.addOperationsFromCP(i, new Mutation[] {put(Bytes.toString(row), C, "added", now)});
        }
        byte[] deletedRow = mutation.getAttribute(DELETE_ROW);
        if (deletedRow != null) {
          batch.addOperationsFromCP(i, new Mutation[] {new Delete(deletedRow, now)});
        }
        writeNested(context, mutation, WRITE_BEFORE);
      }
    }

    @Override
    public void postPut(
        ObserverContext<RegionCoprocessorEnvironment> context, Put put, WALEdit edit)
        throws IOException {
      writeNested(context, put, WRITE_AFTER);
    }

    private static void writeNested(
        ObserverContext<RegionCoprocessorEnvironment> context, Mutation mutation, String attribute)
        throws IOException {
      byte[] row = mutation.getAttribute(attribute);
      if (row != null) {
        context.getEnvironment().getRegion().put(put(Bytes.toString(row), C, "nested"));
      }
    }
  }

  /** Records the families of the mutations that it is shown. */
  public static final class Recording extends Base {
    final List<List<String>> families = new CopyOnWriteArrayList<>();

    @Override
    public void postBatchMutate(
        ObserverContext<RegionCoprocessorEnvironment> context,
        MiniBatchOperationInProgress<Mutation> batch) {
      for (int i = 0; i < batch.size(); i++) {
        families.add(
            batch.getOperation(i).getFamilyCellMap().keySet().stream()
                .map(Bytes::toString)
                .toList());
      }
    }
  }

  /** Throws from the hooks in {@link #failingHooks}, and always when a region opens or closes. */
  public static final class Failing extends Base {
    final Set<String> failingHooks = ConcurrentHashMap.newKeySet();

    @Override
    public void postOpen(ObserverContext<RegionCoprocessorEnvironment> context) {
      ExceptionUtils.rethrow(new IOException("postOpen fails"));
    }

    @Override
    public void postClose(ObserverContext<RegionCoprocessorEnvironment> context, boolean aborted) {
      ExceptionUtils.rethrow(new IOException("postClose fails"));
    }

    @Override
    public void preWALAppend(
        ObserverContext<RegionCoprocessorEnvironment> context, WALKey key, WALEdit edit)
        throws IOException {
      failIn("preWALAppend");
    }

    @Override
    public void postBatchMutate(
        ObserverContext<RegionCoprocessorEnvironment> context,
        MiniBatchOperationInProgress<Mutation> batch)
        throws IOException {
      failIn("postBatchMutate");
    }

    @Override
    public void postPut(
        ObserverContext<RegionCoprocessorEnvironment> context, Put put, WALEdit edit)
        throws IOException {
      failIn("postPut");
    }

    @Override
    public void postBatchMutateIndispensably(
        ObserverContext<RegionCoprocessorEnvironment> context,
        MiniBatchOperationInProgress<Mutation> batch,
        boolean success)
        throws IOException {
      failIn("postBatchMutateIndispensably");
    }

    @Override
    public void postBulkLoadHFile(
        ObserverContext<RegionCoprocessorEnvironment> context,
        List<Pair<byte[], String>> files,
        Map<byte[], List<org.apache.hadoop.fs.Path>> loaded)
        throws IOException {
      failIn("postBulkLoadHFile");
    }

    private void failIn(String hookName) throws IOException {
      if (failingHooks.contains(hookName)) {
        throw new DoNotRetryIOException(hookName + " fails");
      }
    }
  }

  /** In flushes and compactions, drops the cells with a given value or a timestamp below 10. */
  public static final class Dropping extends Base {
    @Override
    public InternalScanner preFlush(
        ObserverContext<RegionCoprocessorEnvironment> context,
        Store store,
        InternalScanner scanner,
        FlushLifeCycleTracker tracker) {
      return dropCells(scanner, "dropInFlush");
    }

    @Override
    public InternalScanner preCompact(
        ObserverContext<RegionCoprocessorEnvironment> context,
        Store store,
        InternalScanner scanner,
        ScanType type,
        CompactionLifeCycleTracker tracker,
        CompactionRequest request) {
      return dropCells(scanner, "dropInCompaction");
    }

    private static InternalScanner dropCells(InternalScanner input, String value) {
      return new InternalScanner() {
        @Override
        public boolean next(List<Cell> cells, ScannerContext limits) throws IOException {
          boolean hasMore = input.next(cells, limits);
          cells.removeIf(
              cell -> cell.getTimestamp() < 10 || CellUtil.matchingValue(cell, bytes(value)));
          return hasMore;
        }

        @Override
        public void close() throws IOException {
          input.close();
        }
      };
    }
  }

  /** Answers every append with no cells. */
  public static final class ReplacingAppendResults extends Base {
    @Override
    public Result postAppend(
        ObserverContext<RegionCoprocessorEnvironment> context, Append append, Result result) {
      return Result.EMPTY_RESULT;
    }
  }

  /** Hides every row from Gets. */
  public static final class HidingFromGets extends Base {
    @Override
    public void postGetOp(
        ObserverContext<RegionCoprocessorEnvironment> context, Get get, List<Cell> cells) {
      cells.clear();
    }
  }

  /** Hides every row from Scans, once they have been read. */
  public static final class HidingFromScans extends Base {
    @Override
    public boolean postScannerNext(
        ObserverContext<RegionCoprocessorEnvironment> context,
        InternalScanner scanner,
        List<Result> rows,
        int limit,
        boolean hasNext) {
      rows.clear();
      return hasNext;
    }
  }

  /** Confines Scans to a time range in which there are no cells. */
  public static final class NarrowingScans extends Base {
    @Override
    public void preScannerOpen(ObserverContext<RegionCoprocessorEnvironment> context, Scan scan)
        throws IOException {
      scan.setTimeRange(0, 1);
    }
  }

  /** Gives Scans a filter that blanks every value. */
  public static final class MaskingByFilter extends Base {
    @Override
    public void preScannerOpen(ObserverContext<RegionCoprocessorEnvironment> context, Scan scan) {
      scan.setFilter(new FilterList(new KeyOnlyFilter()));
    }
  }
}
