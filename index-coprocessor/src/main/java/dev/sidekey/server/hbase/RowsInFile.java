package dev.sidekey.server.hbase;

import dev.sidekey.bytes.ByteRange;
import java.io.IOException;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.regionserver.StoreFileScanner;
import org.jspecify.annotations.Nullable;

/**
 * Remembers whether one file has any row in a range. Files never change, so the answer stays true.
 */
public final class RowsInFile {
  private final ByteRange rows;
  private volatile @Nullable Answer answer;

  private record Answer(Path file, boolean hasRows) {}

  public RowsInFile(ByteRange rows) {
    this.rows = rows;
  }

  /**
   * {@code unlimited} opens a scanner on the file that sees all its cells; null if the file is
   * gone.
   */
  boolean mayBeIn(Path file, Function<Path, @Nullable StoreFileScanner> unlimited)
      throws IOException {
    Answer known = answer;
    if (known != null && known.file.equals(file)) {
      return known.hasRows;
    }
    try (StoreFileScanner scanner = unlimited.apply(file)) {
      if (scanner == null) {
        return true;
      }
      boolean hasRows =
          scanner.seek(PrivateCellUtil.createFirstOnRow(rows.from()))
              && rows.endsAfter(CellUtil.cloneRow(scanner.peek()));
      answer = new Answer(file, hasRows);
      return hasRows;
    }
  }
}
