package dev.sidekey.server.query;

import dev.sidekey.server.call.Assignment;
import dev.sidekey.server.call.Call;
import dev.sidekey.server.hbase.ReadQuota;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.wire.Calls;
import java.io.IOException;

/** The way in for queries. */
public final class Queries {
  private Queries() {}

  /** Call it on the RPC handler's thread. {@code host} is the region that took the call. */
  public static Calls.Response answer(Call call, Calls.Query query, IndexedRegion host)
      throws IOException {
    QueryContext context = new QueryContext(call, query, host.host());
    try (ReadQuota quota = host.host().beginRead()) {
      try {
        return answer(context, query);
      } finally {
        quota.charge(context.bytesRead());
        QueryLog.record(context, host);
      }
    }
  }

  private static Calls.Response answer(QueryContext context, Calls.Query query) throws IOException {
    if (query.getPlanOnly()) {
      return context.finish(context.call.serve(false, assignment -> plan(context, assignment)));
    }
    if (query.hasAggregate()) {
      return context.finish(Aggregation.serve(context));
    }
    return context.finish(
        context.question.order.isEmpty()
            ? new KeyOrderPage(context).serve()
            : new SortedPage(context).serve());
  }

  private static Calls.Part.Builder plan(QueryContext context, Assignment assignment)
      throws IOException {
    try (RegionReader reader = RegionReader.open(context, assignment)) {
      return reader.part(null);
    }
  }
}
