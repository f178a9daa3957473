package dev.sidekey.server.hbase;

import com.google.protobuf.RpcController;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.TagType;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.PackagePrivateFieldAccessor;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.ipc.CoprocessorRpcUtils;
import org.apache.hadoop.hbase.ipc.RpcCall;
import org.apache.hadoop.hbase.ipc.RpcServer;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;

/** Small things that HBase knows but does not publish. */
public final class Internals {
  private Internals() {}

  /**
   * The last millisecond in which the cell's own TTL lets it be read; the greatest long if it has
   * none.
   */
  public static long cellExpiry(Cell cell) {
    if (cell.getTagsLength() == 0) {
      return Long.MAX_VALUE;
    }
    // The sum overflows exactly as it does in HBase.
    return PrivateCellUtil.getTag(cell, TagType.TTL_TAG_TYPE)
        .map(ttl -> cell.getTimestamp() + Tag.getValueAsLong(ttl))
        .orElse(Long.MAX_VALUE);
  }

  /** Like {@link #cellExpiry(Cell)}, once HBase has given the cell the TTL of {@code mutation}. */
  public static long cellExpiry(Cell cell, Mutation mutation) {
    long ttlMillis = mutation.getTTL();
    return ttlMillis == Long.MAX_VALUE ? cellExpiry(cell) : cell.getTimestamp() + ttlMillis;
  }

  /** Whether a client continues {@code scan} at a read point from before its region moved. */
  public static boolean hasReadPoint(Scan scan) {
    return PackagePrivateFieldAccessor.getMvccReadPoint(scan) > 0;
  }

  public static long sequenceId(Cell cell) {
    return cell.getSequenceId();
  }

  public static Cell cell(
      byte[] row, byte[] family, byte[] qualifier, long timestamp, byte[] value) {
    return new KeyValue(row, family, qualifier, timestamp, value);
  }

  /** Cells, with their tags, that stay valid whatever becomes of the originals. */
  public static List<Cell> copies(List<Cell> cells) {
    List<Cell> copies = new ArrayList<>(cells.size());
    cells.forEach(cell -> copies.add(KeyValueUtil.copyToNewKeyValue(cell)));
    return copies;
  }

  /** The time by which HBase judges expiry. */
  public static long now() {
    return EnvironmentEdgeManager.currentTime();
  }

  /** How long the current RPC's client will still wait. */
  public static long rpcMillisLeft() {
    return RpcServer.getCurrentCall().map(RpcCall::getDeadline).orElse(Long.MAX_VALUE) - now();
  }

  /** The user and address behind the current RPC. */
  public static String caller() {
    return RpcServer.getRequestUserName().orElse("?")
        + "@"
        + RpcServer.getRemoteAddress().map(InetAddress::getHostAddress).orElse("?");
  }

  public static void fail(RpcController controller, IOException failure) {
    CoprocessorRpcUtils.setControllerException(controller, failure);
  }
}
