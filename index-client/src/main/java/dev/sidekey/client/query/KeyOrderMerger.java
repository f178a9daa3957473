package dev.sidekey.client.query;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import dev.sidekey.client.rpc.Fanout;
import dev.sidekey.client.rpc.Share;
import dev.sidekey.shaded.guava.collect.Lists;
import dev.sidekey.shaded.protobuf.ByteString;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.RowReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Rows in the order of their stored keys. All servers work ahead in parallel, each by about one
 * page, and their rows wait here until every key below them has been covered.
 */
final class KeyOrderMerger implements Merger {
  private final Fanout fanout;
  private final Calls.Query query;
  private final NavigableMap<byte[], Chunk> waiting = new TreeMap<>(Bytes.BYTES_COMPARATOR);
  private final Map<String, Integer> waitingBytes = new HashMap<>();
  private ByteRanges pending;
  private Deque<RowReader.Row> ready = new ArrayDeque<>();

  private record Chunk(String server, Calls.Response response, ByteString rows) {}

  KeyOrderMerger(Fanout fanout, Calls.Query query, byte[] after) {
    this.fanout = fanout;
    this.query = query;
    this.pending =
        after.length == 0 ? ByteRanges.ALL : ByteRanges.atLeast(ByteRange.justAfter(after));
  }

  @Override
  public RowReader.@Nullable Row poll() {
    if (ready.isEmpty()
        && !waiting.isEmpty()
        && (pending.isEmpty()
            || Bytes.compareTo(waiting.firstKey(), pending.list().get(0).from()) < 0)) {
      Chunk chunk = waiting.pollFirstEntry().getValue();
      waitingBytes.merge(chunk.server, -chunk.rows.size(), Integer::sum);
      ready = Merger.decode(chunk.response, chunk.rows);
    }
    return ready.poll();
  }

  @Override
  public boolean hasPending() {
    return !pending.isEmpty();
  }

  @Override
  public CompletableFuture<Void> fetch(int wanted) {
    return fanout.divider().thenCompose(divider -> ask(withRoom(divider.apply(pending)), wanted));
  }

  /** A server that is a page ahead is asked only for the range that holds everything up. */
  private List<Share> withRoom(List<Share> shares) {
    List<Share> asked = new ArrayList<>();
    for (Share share : shares) {
      if (waitingBytes.getOrDefault(share.server(), 0) < fanout.pageBytes()) {
        asked.add(share);
      } else if (asked.isEmpty()) {
        asked.add(new Share(share.server(), share.ranges().subList(0, 1)));
      }
    }
    return asked;
  }

  private CompletableFuture<Void> ask(List<Share> shares, int wanted) {
    Calls.Rows.Builder rows =
        query.getRows().toBuilder().setMaxRows(wanted).setMaxBytes(fanout.pageBytes());
    Calls.Request call =
        Calls.Request.newBuilder().setQuery(query.toBuilder().setRows(rows)).build();
    return fanout
        .send(List.copyOf(Lists.transform(shares, share -> fanout.request(call, share.ranges()))))
        .thenAccept(responses -> {
          for (int i = 0; i < shares.size(); i++) {
            keep(shares.get(i).server(), responses.get(i));
          }
          pending = pending.minus(Fanout.covered(responses)).minus(fanout.ruledOut());
        });
  }

  private void keep(String server, Calls.Response response) {
    for (Calls.Part part : response.getPartsList()) {
      if (!part.getRows().isEmpty()) {
        waiting.put(
            part.getCovered().getFrom().toByteArray(), new Chunk(server, response, part.getRows()));
        waitingBytes.merge(server, part.getRows().size(), Integer::sum);
      }
    }
  }
}
