package dev.sidekey.client.query;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import dev.sidekey.client.rpc.Fanout;
import dev.sidekey.client.rpc.Share;
import dev.sidekey.shaded.protobuf.ByteString;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.Messages;
import dev.sidekey.wire.RowReader;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Rows in the query's order. Each server sorts its own, and this merges their pages. */
final class SortedMerger implements Merger {
  private final Fanout fanout;
  private final Calls.Query query;
  private final List<Remainder> toAsk = new ArrayList<>();
  private final PriorityQueue<Run> runs =
      new PriorityQueue<>(
          (a, b) -> Bytes.compareTo(a.rows.getFirst().sortKey(), b.rows.getFirst().sortKey()));

  /** The rows of {@code ranges} that sort after {@code after}. */
  private record Remainder(ByteRanges ranges, ByteString after) {}

  /** A page of rows, and what follows it if anything does. */
  private record Run(Deque<RowReader.Row> rows, @Nullable Remainder rest) {}

  SortedMerger(Fanout fanout, Calls.Query query, byte[] after) {
    this.fanout = fanout;
    this.query = query;
    toAsk.add(new Remainder(ByteRanges.ALL, Messages.wrap(after)));
  }

  @Override
  public RowReader.@Nullable Row poll() {
    Run least = toAsk.isEmpty() ? runs.poll() : null;
    if (least == null) {
      return null;
    }
    RowReader.Row row = least.rows.removeFirst();
    enqueue(least);
    return row;
  }

  private void enqueue(Run run) {
    if (!run.rows.isEmpty()) {
      runs.add(run);
    } else if (run.rest != null) {
      toAsk.add(run.rest);
    }
  }

  @Override
  public boolean hasPending() {
    return !toAsk.isEmpty();
  }

  @Override
  public CompletableFuture<Void> fetch(int wanted) {
    return fanout
        .divider()
        .thenCompose(divider -> {
          List<Remainder> asked = new ArrayList<>();
          List<Remainder> unasked = new ArrayList<>();
          List<Calls.Request> requests = new ArrayList<>();
          for (Remainder remainder : toAsk) {
            Calls.Rows.Builder rows =
                query.getRows().toBuilder()
                    .setAfter(remainder.after)
                    .setMaxRows(wanted)
                    .setMaxBytes(fanout.pageBytes());
            Calls.Request call =
                Calls.Request.newBuilder().setQuery(query.toBuilder().setRows(rows)).build();
            List<ByteRange> divided = new ArrayList<>();
            for (Share share : divider.apply(remainder.ranges)) {
              divided.addAll(share.ranges());
              asked.add(new Remainder(ByteRanges.of(share.ranges()), remainder.after));
              requests.add(fanout.request(call, share.ranges()));
            }
            unasked.add(
                new Remainder(remainder.ranges.minus(ByteRanges.of(divided)), remainder.after));
          }
          return fanout
              .send(requests)
              .thenAccept(responses -> {
                toAsk.clear();
                unasked.forEach(rest -> askAgain(rest.ranges, rest.after));
                for (int i = 0; i < asked.size(); i++) {
                  keep(asked.get(i), responses.get(i));
                }
              });
        });
  }

  private void askAgain(ByteRanges ranges, ByteString after) {
    ByteRanges left = ranges.minus(fanout.ruledOut());
    if (!left.isEmpty()) {
      toAsk.add(new Remainder(left, after));
    }
  }

  private void keep(Remainder asked, Calls.Response response) {
    ByteRanges covered = Fanout.covered(List.of(response));
    askAgain(asked.ranges.minus(covered), asked.after);
    enqueue(
        new Run(
            Merger.decode(response, response.getOrderedRows()),
            response.hasOrderedResume()
                ? new Remainder(covered, response.getOrderedResume())
                : null));
  }
}
