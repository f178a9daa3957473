package dev.sidekey.server.hbase;

import dev.sidekey.shaded.guava.primitives.Ints;
import java.io.IOException;
import java.util.Collections;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.quotas.OperationQuota;

/** One read request against the caller's quotas. Use it on the RPC handler's thread. */
public final class ReadQuota implements AutoCloseable {
  /** HBase charges by results, so bytes are charged as copies of a result with this cell. */
  private static final Cell UNIT = new KeyValue(new byte[1], null, null, new byte[1000]);

  private final OperationQuota quota;

  ReadQuota(RegionCoprocessorEnvironment environment) throws IOException {
    quota = VersionedCalls.checkReadQuota(environment);
  }

  public void charge(long bytes) {
    long size = UNIT.getSerializedSize();
    quota.addScanResult(
        Collections.nCopies(
            Ints.saturatedCast((bytes + size - 1) / size), Result.create(new Cell[] {UNIT})));
  }

  @Override
  public void close() {
    quota.close();
  }
}
