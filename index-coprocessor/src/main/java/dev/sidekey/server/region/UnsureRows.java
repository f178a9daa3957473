package dev.sidekey.server.region;

import java.util.concurrent.atomic.AtomicLong;

/** What memory knows of a slot's unsure marks, or of its recheck lists. */
public final class UnsureRows {
  private final byte[] values;
  private final AtomicLong writeCount = new AtomicLong();

  /** The value of {@link #writeCount} when the slot was last seen to hold none. */
  private volatile long emptyAt;

  private volatile long storedCount;

  UnsureRows(byte[] values, boolean isNewSlot) {
    this.values = values;
    this.emptyAt = isNewSlot ? 0 : -1;
  }

  /** The values of their entries. */
  public byte[] getValues() {
    return values;
  }

  void noteWrite() {
    writeCount.incrementAndGet();
  }

  public boolean mayExist() {
    return mayExistSince(emptyAt);
  }

  /** A reader takes this before its snapshot, and passes it to {@link #mayExistSince} after. */
  public long getEmptyAt() {
    return emptyAt;
  }

  public boolean mayExistSince(long earlierEmptyAt) {
    return writeCount.get() != earlierEmptyAt;
  }

  /** Read it, let running writes finish, count the stored ones, and call {@link #noteCounted}. */
  public long getWriteCount() {
    return writeCount.get();
  }

  public void noteCounted(long count, long earlierWriteCount) {
    storedCount = count;
    if (count == 0) {
      emptyAt = earlierWriteCount;
    }
  }

  /** How many the last pass over them left. */
  long getStoredCount() {
    return storedCount;
  }
}
