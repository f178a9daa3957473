package dev.sidekey.server.hbase;

import java.io.IOException;

/** Cells of one family that several cursors can read: the live store, or a compaction's input. */
public interface CellSource {
  /** Everything: memstore and files. */
  StoreCursor all() throws IOException;

  /** Like {@link #all}, for a cursor that stays within some rows: the oldest file may have none. */
  StoreCursor within(RowsInFile rows) throws IOException;

  /** Only the files. */
  StoreCursor files() throws IOException;

  /** After a split, the parent's files, whole: HBase itself shows a daughter only its half. */
  StoreCursor parentFiles() throws IOException;
}
