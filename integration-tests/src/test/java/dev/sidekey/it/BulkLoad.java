package dev.sidekey.it;

import java.io.IOException;
import java.util.Collection;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;

/** HFiles that wait to be loaded, one for each family. */
public record BulkLoad(Cluster cluster, Path directory) {
  /** Writes the files. The cells may come in any order. */
  public static BulkLoad of(Cluster cluster, Collection<? extends Cell> cells) throws IOException {
    Path directory = cluster.utility().getDataTestDirOnTestFS(UUID.randomUUID().toString());
    HFiles.writeCells(cluster.configuration(), directory, cells);
    return new BulkLoad(cluster, directory);
  }

  public void into(TableName table) throws IOException {
    BulkLoadHFiles.create(cluster.configuration()).bulkLoad(table, directory);
    cluster.utility().getTestFileSystem().delete(directory, true);
  }

  /** The path of the one file of {@code family}. */
  public String getFile(byte[] family) throws IOException {
    Path familyDirectory = new Path(directory, Bytes.toString(family));
    return cluster
        .utility()
        .getTestFileSystem()
        .listStatus(familyDirectory)[0]
        .getPath()
        .toString();
  }

  /** Adds the file of its family to {@code store} without any coprocessor's knowledge. */
  public void addToStore(HStore store) throws IOException {
    byte[] family = store.getColumnFamilyDescriptor().getName();
    Pair<Path, Path> paths =
        store.preBulkLoadHFile(getFile(family), store.getHRegion().getMVCC().getReadPoint());
    store.bulkLoadHFile(family, paths.getFirst().toString(), paths.getSecond());
  }
}
