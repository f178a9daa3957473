package dev.sidekey.server.upkeep;

import dev.sidekey.server.hbase.Activity;
import dev.sidekey.server.hbase.LoadedFile;
import dev.sidekey.server.region.Definitions;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.server.write.Writer;
import dev.sidekey.shaded.guava.io.Closer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.util.Pair;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps indexes right through a bulk load, which passes no write hook. The rows to be loaded are
 * durably marked unsure first, so the work follows the size of the load. A load about as large as
 * the region rebuilds the indexes instead.
 */
public record BulkLoader(IndexedRegion region, Writer writer) {
  private static final Logger LOG = LoggerFactory.getLogger(BulkLoader.class);
  private static final int STEP_ROWS = 2000;
  private static final long ALWAYS_SMALL_BYTES = 1 << 20;

  /** Marking more than this could outlast the load's RPC. */
  private static final long MAX_MARKED_CELLS = 5_000_000;

  /** Before the files go in. {@code files} holds each one's family and path. */
  public void prepare(List<Pair<byte[], String>> files) throws IOException {
    finish();
    region.getFileChanges().getRunning().begin(Activity.Operation.BULK_LOAD);
    try {
      region.sync();
      for (Definitions.TrackedFamily family :
          region.state().holdsEntries()
              ? region.definitions().families()
              : List.<Definitions.TrackedFamily>of()) {
        List<String> paths =
            files.stream()
                .filter(file -> Arrays.equals(file.getFirst(), family.name()))
                .map(Pair::getSecond)
                .toList();
        if (!tryToMark(family, paths)) {
          region.rebuild(family.readers());
        }
      }
      region.getFileChanges().admit();
    } catch (IOException | RuntimeException e) {
      finish();
      throw e;
    }
  }

  /** Before files are committed, also by server code that skips {@link #prepare}. */
  public void beforeCommit() {
    if (region.getFileChanges().getRunning().findCurrent(Activity.Operation.BULK_LOAD) == null) {
      Stream.of(region.host().wholeRows().getFamilies())
          .forEach(
              family -> region.beginFileChange(Activity.Operation.BULK_LOAD, family, () -> false));
    }
  }

  /** After the current thread's load, whether it worked or not. */
  public void finish() {
    region.getFileChanges().getRunning().endCurrent(Activity.Operation.BULK_LOAD);
    region.wakeUpkeep();
  }

  private boolean tryToMark(Definitions.TrackedFamily family, List<String> paths) {
    try (Closer closer = Closer.create()) {
      List<LoadedFile> files = new ArrayList<>();
      for (String path : paths) {
        files.add(closer.register(new LoadedFile(region.host().configuration(), path)));
      }
      long bytes = files.stream().mapToLong(LoadedFile::bytes).sum();
      if (bytes > Math.max(ALWAYS_SMALL_BYTES, region.host().family(family.name()).bytes() / 2)
          || files.stream().mapToLong(LoadedFile::cells).sum() > MAX_MARKED_CELLS) {
        return false;
      }
      for (LoadedFile file : files) {
        mark(file, family.readers());
      }
      return true;
    } catch (IOException e) {

      LOG.info(
          "Could not mark the rows of a bulk load into {}, so its indexes will be rebuilt",
          region.host(),
          e);
      return false;
    }
  }

  private void mark(LoadedFile file, long indexes) throws IOException {
    for (List<byte[]> rows = file.nextRows(STEP_ROWS);
        !rows.isEmpty();
        rows = file.nextRows(STEP_ROWS)) {
      writer.write(
          Writer.Purpose.MARK,
          rows.stream().filter(region.host().keys()::contains).toList(),
          indexes,
          Durability.SYNC_WAL);
    }
  }
}
