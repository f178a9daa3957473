package dev.sidekey.it.replication;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.replication.regionserver.HBaseInterClusterReplicationEndpoint;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.wal.WAL;

/**
 * HBase's link between clusters at its worst: each batch's edits arrive one by one from the last,
 * and then all over again.
 */
public final class StutteringLink extends HBaseInterClusterReplicationEndpoint {
  static final Set<String> FAMILIES_SHIPPED = ConcurrentHashMap.newKeySet();

  @Override
  public boolean replicate(ReplicateContext batch) {
    for (WAL.Entry entry : batch.getEntries().reversed()) {
      entry
          .getEdit()
          .getCells()
          .forEach(cell -> FAMILIES_SHIPPED.add(Bytes.toString(CellUtil.cloneFamily(cell))));
      var alone = new ReplicateContext().setEntries(List.of(entry));
      alone.setWalGroupId(batch.getWalGroupId()).setTimeout(batch.getTimeout());
      if (!super.replicate(alone)) {
        return false;
      }
    }
    return super.replicate(batch);
  }
}
