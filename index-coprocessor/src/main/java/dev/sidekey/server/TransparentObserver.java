package dev.sidekey.server;

import dev.sidekey.server.hbase.Linkage;
import dev.sidekey.server.hbase.OtherObservers;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.wal.WALEdit;
import org.jspecify.annotations.Nullable;

/** An observer whose mere presence changes no result. */
interface TransparentObserver extends RegionObserver {
  /**
   * HBase passes each observer the original result, so the default would undo the previous one's.
   */
  @Override
  default @Nullable Result postAppend(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Append append,
      Result original,
      WALEdit edit) {
    return Linkage.findLinkageError().isEmpty()
        ? (Result) OtherObservers.getPreviousResult(context)
        : original;
  }
}
