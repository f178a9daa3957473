package dev.sidekey.it.format;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;
import org.apache.hadoop.hbase.regionserver.HRegionFileSystem;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.StoreFileInfo;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.wal.WAL;
import org.apache.hadoop.hbase.wal.WALFactory;
import org.apache.hadoop.hbase.wal.WALStreamReader;

/**
 * Classifies the index cells in the files of a stopped HBase. It parses format 1 itself, and so
 * does not depend on the server's classes.
 */
final class StoredEntries {
  private static final String INDEX_FAMILY = "_i";

  /** Between the region's start key and the slot number: eight zeros and eight random bytes. */
  private static final int ANCHOR_SUFFIX_LENGTH = 16;

  enum Kind {
    /** A block of entries in a store file. */
    PACKED,
    /** One entry in a store file. */
    LOOSE,
    /** One entry in a WAL edit that is newer than all store files of its region's index family. */
    UNFLUSHED,
    /** A block or an entry in a store file to which a split's daughter has a reference. */
    INHERITED
  }

  /**
   * One cell of the index family, other than a header.
   *
   * @param rowKey the stored key of the data row; for a block, that of its last entry
   * @param isUnsure whether it is a single entry that marks its row as unsure
   */
  record IndexCell(Kind kind, byte[] rowKey, boolean isUnsure) {}

  private final Configuration configuration = HBaseConfiguration.create();
  private final FileSystem fileSystem = FileSystem.getLocal(configuration).getRawFileSystem();
  private final Path rootDirectory;

  /** {@code rootDirectory} is hbase.rootdir. */
  StoredEntries(Path rootDirectory) throws IOException {
    this.rootDirectory = rootDirectory;
  }

  List<IndexCell> readCells(TableName table) throws IOException {
    List<Path> files =
        listFiles(rootDirectory.resolve("data/default").resolve(table.getNameAsString()));
    List<Path> indexFiles =
        files.stream().filter(file -> file.getParent().endsWith(INDEX_FAMILY)).toList();
    List<WAL.Entry> edits = readWalEdits();
    List<IndexCell> cells = new ArrayList<>();
    for (Path file : files) {
      if (file.endsWith(HRegionFileSystem.REGION_INFO_FILE)) {
        cells.addAll(readRegion(file.getParent(), indexFiles, edits));
      }
    }
    return cells;
  }

  private List<IndexCell> readRegion(Path directory, List<Path> indexFiles, List<WAL.Entry> edits)
      throws IOException {
    RegionInfo region = HRegionFileSystem.loadRegionInfoFileContent(fileSystem, convert(directory));
    List<IndexCell> cells = new ArrayList<>();
    long flushedSequenceId = 0;
    for (Path file : indexFiles) {
      if (!file.startsWith(directory) || StoreFileInfo.isReference(convert(file))) {
        continue;
      }
      String referenceName = file.getFileName() + "." + region.getEncodedName();
      boolean isInherited = indexFiles.stream().anyMatch(other -> other.endsWith(referenceName));
      try (HFile.Reader reader =
              HFile.createReader(
                  fileSystem, convert(file), CacheConfig.DISABLED, true, configuration);
          HFileScanner scanner = reader.getScanner(configuration, false, false)) {
        flushedSequenceId =
            Math.max(
                flushedSequenceId,
                Bytes.toLong(reader.getHFileInfo().get(HStoreFile.MAX_SEQ_ID_KEY)));
        for (boolean hasCell = scanner.seekTo(); hasCell; hasCell = scanner.next()) {
          addCell(cells, region, scanner.getCell(), isInherited ? Kind.INHERITED : Kind.LOOSE);
        }
      }
    }
    for (WAL.Entry edit : edits) {
      if (Arrays.equals(edit.getKey().getEncodedRegionName(), region.getEncodedNameAsBytes())
          && edit.getKey().getSequenceId() > flushedSequenceId) {
        edit.getEdit().getCells().stream()
            .filter(cell -> CellUtil.matchingFamily(cell, Bytes.toBytes(INDEX_FAMILY)))
            .forEach(cell -> addCell(cells, region, cell, Kind.UNFLUSHED));
      }
    }
    return cells;
  }

  /** Adds {@code cell} as {@code kind}, except that a block in a region's own file is PACKED. */
  private static void addCell(List<IndexCell> cells, RegionInfo region, Cell cell, Kind kind) {
    byte[] row = CellUtil.cloneRow(cell);
    int slotOffset = region.getStartKey().length + ANCHOR_SUFFIX_LENGTH;
    boolean isHeader = row.length <= slotOffset;
    if (isHeader) {
      return;
    }
    // The first byte of the slot number gives the count of the bytes that follow it.
    int runOffset = slotOffset + 1 + (row[slotOffset] & 0x7F);
    boolean isBlock = row[runOffset] == 1;
    boolean hasMarkerValue = row.length == runOffset + 2 && row[runOffset + 1] == 0;
    cells.add(
        new IndexCell(
            isBlock && kind == Kind.LOOSE ? Kind.PACKED : kind,
            CellUtil.cloneQualifier(cell),
            !isBlock && hasMarkerValue && cell.getValueLength() == 0));
  }

  private List<WAL.Entry> readWalEdits() throws IOException {
    List<WAL.Entry> edits = new ArrayList<>();
    for (Path file : listFiles(rootDirectory.resolve("WALs"))) {
      try (WALStreamReader reader =
          WALFactory.createStreamReader(fileSystem, convert(file), configuration)) {
        for (WAL.Entry edit = reader.next(); edit != null; edit = reader.next()) {
          edits.add(edit);
        }
      } catch (EOFException _) {
        // The WAL of a killed server has no trailer, so the reader ends with this exception.
      }
    }
    return edits;
  }

  private static List<Path> listFiles(Path directory) throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }

  private static org.apache.hadoop.fs.Path convert(Path path) {
    return new org.apache.hadoop.fs.Path(path.toUri());
  }
}
