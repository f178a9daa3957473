package dev.sidekey.server.hbase;

import static java.lang.invoke.MethodType.methodType;

import dev.sidekey.shaded.guava.base.Throwables;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;
import org.apache.hadoop.hbase.quotas.OperationQuota;
import org.apache.hadoop.hbase.quotas.OperationQuota.OperationType;
import org.apache.hadoop.hbase.quotas.RegionServerRpcQuotaManager;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.KeyValueScanner;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.RegionServerServices;
import org.apache.hadoop.hbase.regionserver.StoreFileReader;
import org.apache.hadoop.hbase.regionserver.StoreFileScanner;
import org.apache.hadoop.hbase.regionserver.querymatcher.ScanQueryMatcher;

/** Calls the HBase members whose signatures differ between the supported HBase versions. */
final class VersionedCalls {
  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

  /** HBase 2.6.0 lacks the last parameter, {@code onlyLatestVersion}. */
  private static final MethodHandle GET_SCANNERS =
      findWithOptionalFlag(
          type -> LOOKUP.findVirtual(HStore.class, "getScanners", type),
          methodType(
              List.class,
              boolean.class,
              boolean.class,
              boolean.class,
              ScanQueryMatcher.class,
              byte[].class,
              boolean.class,
              byte[].class,
              boolean.class,
              long.class));

  /** HBase 2.5 lacks the last parameter, {@code isFastSeekingEncoding}. */
  private static final MethodHandle NEW_STORE_FILE_SCANNER =
      findWithOptionalFlag(
          type -> LOOKUP.findConstructor(StoreFileScanner.class, type),
          methodType(
              void.class,
              StoreFileReader.class,
              HFileScanner.class,
              boolean.class,
              boolean.class,
              long.class,
              long.class,
              boolean.class));

  /** HBase 2.5 names it {@code checkQuota}. */
  private static final MethodHandle CHECK_BATCH_QUOTA =
      findWithFallback(() -> findQuotaCheck("checkBatchQuota"), () -> findQuotaCheck("checkQuota"));

  private interface MemberLookup {
    MethodHandle find() throws ReflectiveOperationException;
  }

  private interface OverloadLookup {
    MethodHandle find(MethodType type) throws ReflectiveOperationException;
  }

  private VersionedCalls() {}

  /** Opens positional-read scanners on all files and memstore segments of {@code store}. */
  @SuppressWarnings("unchecked") // a MethodType cannot express List<KeyValueScanner>
  static List<KeyValueScanner> openStoreScanners(HStore store, boolean cacheBlocks, long readPoint)
      throws IOException {
    byte[] unbounded = HConstants.EMPTY_BYTE_ARRAY;
    try {
      return (List<KeyValueScanner>)
          GET_SCANNERS.invokeExact(
              store,
              cacheBlocks,
              /* usePread */ true,
              /* isCompaction */ false,
              (ScanQueryMatcher) null,
              unbounded,
              /* includeStartRow */ true,
              unbounded,
              /* includeStopRow */ false,
              readPoint,
              /* onlyLatestVersion */ false);
    } catch (Throwable failure) {
      Throwables.throwIfInstanceOf(failure, IOException.class);
      throw rethrowUnchecked(failure);
    }
  }

  /** Wraps {@code scanner}, which must read the HFile of {@code reader}. */
  static StoreFileScanner createStoreFileScanner(
      StoreFileReader reader, HFileScanner scanner, long readPoint) {
    HFile.Reader file = reader.getHFileReader();
    boolean isFastSeekingEncoding = file.getDataBlockEncoding() == DataBlockEncoding.ROW_INDEX_V1;
    try {
      return (StoreFileScanner)
          NEW_STORE_FILE_SCANNER.invokeExact(
              reader,
              scanner,
              /* useMVCC */ true,
              file.hasMVCCInfo(),
              readPoint,
              /* scannerOrder */ 0L,
              /* canOptimizeForNonNullColumn */ false,
              isFastSeekingEncoding);
    } catch (Throwable failure) {
      throw rethrowUnchecked(failure);
    }
  }

  /** Charges one read request to the current RPC's caller, or throws if a quota is exhausted. */
  static OperationQuota checkReadQuota(RegionCoprocessorEnvironment environment)
      throws IOException {
    // The environment itself exposes quotas only from HBase 2.6.1.
    RegionServerRpcQuotaManager manager =
        ((RegionServerServices) environment.getOnlineRegions()).getRegionServerRpcQuotaManager();
    try {
      return (OperationQuota)
          CHECK_BATCH_QUOTA.invokeExact(manager, environment.getRegion(), OperationType.GET);
    } catch (Throwable failure) {
      Throwables.throwIfInstanceOf(failure, IOException.class);
      throw rethrowUnchecked(failure);
    }
  }

  private static MethodHandle findQuotaCheck(String name) throws ReflectiveOperationException {
    return LOOKUP.findVirtual(
        RegionServerRpcQuotaManager.class,
        name,
        methodType(OperationQuota.class, Region.class, OperationType.class));
  }

  /** The handle takes a boolean after the parameters of {@code type}, and may ignore it. */
  private static MethodHandle findWithOptionalFlag(OverloadLookup lookup, MethodType type) {
    return findWithFallback(
        () -> lookup.find(type.appendParameterTypes(boolean.class)),
        () -> {
          MethodHandle handle = lookup.find(type);
          return MethodHandles.dropArguments(handle, handle.type().parameterCount(), boolean.class);
        });
  }

  private static MethodHandle findWithFallback(MemberLookup preferred, MemberLookup fallback) {
    try {
      return preferred.find();
    } catch (ReflectiveOperationException preferredFailure) {
      try {
        return fallback.find();
      } catch (ReflectiveOperationException fallbackFailure) {
        preferredFailure.addSuppressed(fallbackFailure);
        throw new LinkageError(preferredFailure.getMessage(), preferredFailure);
      }
    }
  }

  private static RuntimeException rethrowUnchecked(Throwable failure) {
    Throwables.throwIfUnchecked(failure);
    throw new IllegalStateException("HBase threw an undeclared checked exception", failure);
  }
}
