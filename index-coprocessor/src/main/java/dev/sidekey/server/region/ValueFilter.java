package dev.sidekey.server.region;

import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.entry.IndexFormat;
import dev.sidekey.shaded.guava.hash.BloomFilter;
import dev.sidekey.shaded.guava.hash.Funnels;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A Bloom filter of a slot's first-column values, so that a point query skips regions without the
 * value: HBase's own filters cannot see into packs. It lives in memory only, is filled in the
 * background once such queries come, and is dropped when it is full.
 */
public final class ValueFilter {
  private static final int LOOKUPS_TO_DESERVE_ONE = 32;
  private static final double FALSE_POSITIVES_WHEN_FULL = 0.03;
  private static final int SPARE_CAPACITY = 10_000;

  /** All filters of a server share a thirtieth of its heap. One takes about a byte per value. */
  private static final AtomicLong BYTES_LEFT =
      new AtomicLong(Runtime.getRuntime().maxMemory() / 30);

  private final AtomicInteger lookups = new AtomicInteger();
  private final AtomicReference<@Nullable Filling> filling = new AtomicReference<>();

  private static final class Filling implements Predicate<byte[]> {
    final BloomFilter<byte[]> values;
    final long capacity;
    final AtomicLong size = new AtomicLong();
    volatile boolean complete;

    Filling(long capacity) {
      this.values =
          BloomFilter.create(Funnels.byteArrayFunnel(), capacity, FALSE_POSITIVES_WHEN_FULL);
      this.capacity = capacity;
    }

    @Override
    public boolean test(byte[] firstComponent) {
      return values.mightContain(firstComponent);
    }
  }

  /**
   * A test that holds for the first component of every entry; null if there is no filter yet. It
   * follows later writes for as long as {@link #isCurrent} says so.
   */
  public @Nullable Predicate<byte[]> test() {
    Filling current = filling.get();
    return current != null && current.complete ? current : null;
  }

  public boolean isCurrent(Predicate<byte[]> test) {
    return test.equals(filling.get());
  }

  /** Notes a point query that had no filter, and says whether that was the one to deserve it. */
  public boolean noteLookup() {
    return lookups.get() < LOOKUPS_TO_DESERVE_ONE
        && lookups.incrementAndGet() == LOOKUPS_TO_DESERVE_ONE;
  }

  public void add(Entry entry, IndexFormat format) {
    Filling current = filling.get();
    if (current != null
        && current.values.put(format.firstComponent(entry.values()))
        && current.size.incrementAndGet() > current.capacity) {
      drop(current);
    }
  }

  public boolean isWanted() {
    return filling.get() == null
        && lookups.get() >= LOOKUPS_TO_DESERVE_ONE
        && BYTES_LEFT.get() > SPARE_CAPACITY;
  }

  /**
   * Starts to take values from writers. Let running writes finish, {@link #add} what is stored, and
   * then run the result. Null if there is no memory for it.
   */
  public @Nullable Runnable begin(long storedValues) {
    long capacity = 2 * storedValues + SPARE_CAPACITY;
    if (BYTES_LEFT.addAndGet(-capacity) < 0) {
      // It stays unwanted from now on, rather than be counted again and again.
      BYTES_LEFT.addAndGet(capacity);
      lookups.set(Integer.MIN_VALUE);
      return null;
    }
    Filling started = new Filling(capacity);
    filling.set(started);
    return () -> started.complete = true;
  }

  public void drop() {
    Filling current = filling.get();
    if (current != null) {
      drop(current);
    }
  }

  private void drop(Filling current) {
    if (filling.compareAndSet(current, null)) {
      lookups.set(0);
      BYTES_LEFT.addAndGet(current.capacity);
    }
  }
}
