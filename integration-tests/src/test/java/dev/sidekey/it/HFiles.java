package dev.sidekey.it;

import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;
import org.apache.hadoop.hbase.util.Bytes;

/** Writes the input of a bulk load. The smoke test compiles this class for Java 17. */
public final class HFiles {
  private HFiles() {}

  /** Writes one HFile for each family into {@code directory}. The cells may come in any order. */
  public static void writeCells(
      Configuration configuration, Path directory, Collection<? extends Cell> cells)
      throws IOException {
    FileSystem files = directory.getFileSystem(configuration);
    Map<String, List<Cell>> families =
        cells.stream()
            .sorted(CellComparator.getInstance())
            .collect(groupingBy(cell -> Bytes.toString(CellUtil.cloneFamily(cell))));
    for (Map.Entry<String, List<Cell>> family : families.entrySet()) {
      StoreFileWriter writer =
          new StoreFileWriter.Builder(configuration, CacheConfig.DISABLED, files)
              .withOutputDir(new Path(directory, family.getKey()))
              .withFileContext(new HFileContextBuilder().build())
              .build();
      for (Cell cell : family.getValue()) {
        writer.append(cell);
      }
      // As HFileOutputFormat2 does.
      writer.appendFileInfo(
          HStoreFile.BULKLOAD_TIME_KEY, Bytes.toBytes(System.currentTimeMillis()));
      writer.appendTrackedTimestampsToMetadata();
      writer.close();
    }
  }
}
