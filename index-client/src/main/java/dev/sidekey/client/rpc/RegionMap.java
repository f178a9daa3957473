package dev.sidekey.client.rpc;

import static java.util.Objects.requireNonNull;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.util.Bytes;

/** Which server was last known to have which keys. Being out of date costs only another call. */
final class RegionMap {
  static final String UNKNOWN_SERVER = "";

  /** Each region is taken to reach the next one's start, so holes and overlaps do no harm. */
  private final NavigableMap<byte[], String> serverByStart = new TreeMap<>(Bytes.BYTES_COMPARATOR);

  private final int serverCount;

  RegionMap(List<HRegionLocation> locations) {
    serverByStart.put(HConstants.EMPTY_START_ROW, UNKNOWN_SERVER);
    for (HRegionLocation location : locations) {
      if (location != null
          && location.getRegion().getReplicaId() == RegionInfo.DEFAULT_REPLICA_ID) {
        serverByStart.put(
            location.getRegion().getStartKey(),
            Objects.toString(location.getServerName(), UNKNOWN_SERVER));
      }
    }
    serverCount = new HashSet<>(serverByStart.values()).size();
  }

  int serverCount() {
    return serverCount;
  }

  /**
   * The ranges, cut at the regions' borders and grouped by server; the lowest key's share is first.
   */
  List<Share> divide(ByteRanges ranges) {
    Map<String, List<ByteRange>> pieces = new LinkedHashMap<>();
    for (ByteRange range : ranges.list()) {
      byte[] from = range.from();
      String server = requireNonNull(serverByStart.floorEntry(from)).getValue();
      for (Map.Entry<byte[], String> next : serverByStart.tailMap(from, false).entrySet()) {
        if (!range.endsAfter(next.getKey())) {
          break;
        }
        pieces
            .computeIfAbsent(server, first -> new ArrayList<>())
            .add(new ByteRange(from, next.getKey()));
        from = next.getKey();
        server = next.getValue();
      }
      pieces
          .computeIfAbsent(server, first -> new ArrayList<>())
          .add(new ByteRange(from, range.to()));
    }
    List<Share> shares = new ArrayList<>();
    pieces.forEach((server, ofServer) -> shares.add(new Share(server, ofServer)));
    return shares;
  }
}
