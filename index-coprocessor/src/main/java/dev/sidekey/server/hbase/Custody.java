package dev.sidekey.server.hbase;

import dev.sidekey.shaded.guava.primitives.Longs;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells whether a region's stored entries may lack some of its data's changes: it was open without
 * Sidekey, or its server crashed while it held changes that the WAL lacks. Nothing inside the
 * region would show that. The two empty files below are a stored format.
 *
 * <pre>
 * .tmp/sidekey      The header is true of the files and the WAL. HBase empties .tmp at every
 *                   opening, with or without Sidekey, and when it restores or splits the region.
 * .sidekey.NUMBER   Sidekey saw every write up to this sequence id. A split's daughters look here.
 * </pre>
 *
 * <p>If a file cannot be read or written, the region rebuilds its indexes.
 */
public final class Custody {
  private static final Logger LOG = LoggerFactory.getLogger(Custody.class);
  private static final String CLOSED = ".sidekey.";

  private final HRegion region;
  private boolean opened;
  private boolean unbroken;
  private boolean claimed;
  private boolean revoked;
  private boolean mayHaveToken;
  private long unloggedBatchCount;
  private long flushedBatchCount;

  Custody(HRegion region) {
    this.region = region;
  }

  private interface FileWork {
    void run(FileSystem files, Path directory) throws IOException;
  }

  public synchronized void beforeOpen() {
    attempt((files, directory) -> unbroken = files.exists(token()));
  }

  /**
   * Only the first call counts. {@code parent} is the encoded name of the region that this one may
   * have been split from.
   */
  public synchronized void afterOpen(@Nullable String parent) {
    if (opened) {
      return;
    }
    opened = true;
    if (!unbroken && parent != null) {
      long newest =
          region.getStores().stream()
              .mapToLong(store -> store.getMaxSequenceId().orElse(0))
              .max()
              .orElse(0);
      attempt((files, directory) -> {
        for (Path note : closingNotes(files, new Path(directory.getParent(), parent))) {
          Long seen = Longs.tryParse(note.getName().substring(CLOSED.length()));
          unbroken = seen != null && newest <= seen;
        }
      });
    }
    if (wasUnbroken()) {
      claim();
    }
  }

  /** Whether Sidekey had seen every write when the region opened, and has not been revoked. */
  public synchronized boolean wasUnbroken() {
    return unbroken && !revoked;
  }

  /** Call it once the stored header tells the truth about the region. */
  public synchronized void claim() {
    claimed = true;
    createTokenIfDue();
  }

  /** Makes the next opening rebuild the indexes, unless {@link #claim} comes first. */
  public synchronized void revoke() {
    claimed = false;
    revoked = true;
    attempt((files, directory) -> deleteToken());
  }

  /**
   * Call it before a mini-batch skips the WAL. Families flush apart, so until all have flushed it a
   * crash could keep its data and lose its entries.
   */
  public synchronized void beforeUnloggedBatch() throws IOException {
    unloggedBatchCount++;
    deleteToken();
  }

  /** The number of the last unlogged mini-batch; empty if it is known to be in files. */
  public synchronized OptionalLong findUnflushedBatch() {
    return unloggedBatchCount == flushedBatchCount
        ? OptionalLong.empty()
        : OptionalLong.of(unloggedBatchCount);
  }

  /** Records that the unlogged mini-batches up to {@code batchNumber} are in files. */
  public synchronized void noteFlushed(long batchNumber) {
    flushedBatchCount = batchNumber;
    createTokenIfDue();
  }

  /** After an orderly close, which flushes every family. */
  public synchronized void afterClose() {
    noteFlushed(unloggedBatchCount);
    attempt((files, directory) -> {
      for (Path note : closingNotes(files, directory)) {
        files.delete(note, false);
      }
      if (claimed) {
        files.createNewFile(new Path(directory, CLOSED + region.getMVCC().getReadPoint()));
      }
    });
  }

  private void createTokenIfDue() {
    if (claimed && !mayHaveToken && unloggedBatchCount == flushedBatchCount) {
      mayHaveToken = true;
      attempt((files, directory) -> files.createNewFile(token()));
    }
  }

  private void deleteToken() throws IOException {
    if (mayHaveToken) {
      FileSystem files = region.getFilesystem();
      if (!files.delete(token(), false) && files.exists(token())) {
        throw new IOException("Cannot delete " + token());
      }
      mayHaveToken = false;
    }
  }

  private Path token() {
    return new Path(region.getRegionFileSystem().getTempDir(), "sidekey");
  }

  private static List<Path> closingNotes(FileSystem files, Path directory) throws IOException {
    return Stream.of(files.listStatus(directory, path -> path.getName().startsWith(CLOSED)))
        .map(FileStatus::getPath)
        .toList();
  }

  private void attempt(FileWork work) {
    try {
      work.run(region.getFilesystem(), region.getRegionFileSystem().getRegionDir());
    } catch (IOException | RuntimeException e) {
      LOG.warn("{} may rebuild its indexes: cannot use its directory ({})", region, e.toString());
    }
  }
}
