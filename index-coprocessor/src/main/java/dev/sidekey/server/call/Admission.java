package dev.sidekey.server.call;

import dev.sidekey.catalog.Setting;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.server.hbase.HostRegion;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;

/**
 * Keeps queries from taking all of a server's handlers, so that plain reads and writes get through.
 * It also bounds their memory, since each call's own is bounded.
 */
public final class Admission {
  /** By server, since a test cluster has several in one JVM. */
  private static final Map<String, AtomicInteger> RUNNING = new ConcurrentHashMap<>();

  private final String server;
  private final AtomicInteger running;
  private final long limit;

  public Admission(HostRegion host) {
    long wanted = host.settings().get(Setting.MAX_CONCURRENT_QUERIES);
    server = host.server();
    running = RUNNING.computeIfAbsent(server, first -> new AtomicInteger());
    limit = wanted > 0 ? wanted : Math.max(2, readHandlers(host.configuration()) / 2);
  }

  /** Does {@code work}, or refuses at once. */
  public <T> T admit(Callable<T> work) throws Exception {
    try {
      if (running.incrementAndGet() > limit) {
        throw new RefusedException(
            RefusedException.Reason.BUSY,
            "Server "
                + server
                + " is running as many queries as "
                + Setting.MAX_CONCURRENT_QUERIES.key()
                + " allows ("
                + limit
                + "); try again later");
      }
      return work.call();
    } finally {
      running.decrementAndGet();
    }
  }

  /** Endpoint calls share the handlers of gets, which may be set apart from the others. */
  private static long readHandlers(Configuration settings) {
    int all =
        settings.getInt(
            HConstants.REGION_SERVER_HANDLER_COUNT, HConstants.DEFAULT_REGION_SERVER_HANDLER_COUNT);
    double reads = settings.getFloat("hbase.ipc.server.callqueue.read.ratio", 0);
    double scans = settings.getFloat("hbase.ipc.server.callqueue.scan.ratio", 0);
    return reads > 0 ? (long) (all * reads * (1 - scans)) : all;
  }
}
