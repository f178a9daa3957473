package dev.sidekey.server.region;

import dev.sidekey.server.hbase.Activities;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The running operations that change a region's data by adding or rewriting files: bulk loads, and
 * flushes and compactions that another observer alters. Meanwhile no mark is cleared and nothing is
 * built.
 */
public final class FileChanges {
  private final Activities running = new Activities();
  private final AtomicLong admitted = new AtomicLong();

  public Activities getRunning() {
    return running;
  }

  public boolean isAnyRunning() {
    return !running.isEmpty();
  }

  /** Changes before a load's files go in. A query that sees it change starts again. */
  public long admitted() {
    return admitted.get();
  }

  public void admit() {
    admitted.incrementAndGet();
  }
}
