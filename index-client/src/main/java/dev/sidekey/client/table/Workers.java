package dev.sidekey.client.table;

import dev.sidekey.shaded.guava.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** The threads that wait for HBase on behalf of a scanner or a mutator. */
final class Workers {
  static final Executor POOL =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sidekey-table-%d").build());

  private Workers() {}
}
