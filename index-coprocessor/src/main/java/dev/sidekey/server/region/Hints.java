package dev.sidekey.server.region;

import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.entry.IndexFormat;

/**
 * What memory knows of a slot, so that most writes and many queries need not read it. Writers
 * report each entry before it becomes visible.
 */
public final class Hints {
  private final UnsureRows marks;
  private final UnsureRows recheckLists;
  private final ValueFilter values = new ValueFilter();

  Hints(boolean isNew) {
    marks = new UnsureRows(Entry.MARK, isNew);
    recheckLists = new UnsureRows(Entry.RECHECK_LIST, isNew);
  }

  public void beforeWrite(Entry entry, IndexFormat format) {
    if (entry.isMark()) {
      marks.noteWrite();
    } else if (entry.isRecheckList()) {
      recheckLists.noteWrite();
    } else {
      values.add(entry, format);
    }
  }

  public ValueFilter values() {
    return values;
  }

  public UnsureRows getMarks() {
    return marks;
  }

  public UnsureRows getRecheckLists() {
    return recheckLists;
  }
}
