package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.bytes;
import static dev.sidekey.it.faults.Fixtures.key;
import static dev.sidekey.it.faults.Fixtures.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.it.BulkLoad;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.it.Rows;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.mapreduce.WALPlayer;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.wal.AbstractFSWALProvider;
import org.apache.hadoop.util.ToolRunner;
import org.junit.jupiter.api.Test;

/** HBase's tools copy the cells of the index family along with the data. */
@ClusterTest
record ToolsTest(Cluster cluster) {
  @Test
  void walPlayerReplaysAnIndexedTableIntoAnother() throws Exception {
    Subject source = createSource();
    Subject target = Subject.create(cluster, BY_C);
    HRegion region = source.regionOf("r");
    Path written = AbstractFSWALProvider.getCurrentFileName(region.getWAL());
    // The tool splits its argument at commas, which the name of a server's directory has.
    Path log = cluster.utility().getDataTestDirOnTestFS(source.name() + "_wal");
    FileSystem files = cluster.utility().getTestFileSystem();
    region.getWAL().rollWriter(true);
    FileUtil.copy(files, written, files, new Path(log, "wal.1"), false, cluster.configuration());
    var settings = new Configuration(cluster.configuration());
    settings.set("mapreduce.framework.name", "local");
    settings.set(
        "mapreduce.cluster.local.dir", cluster.utility().getDataTestDir("local").toString());
    settings.setInt("mapreduce.client.completion.pollinterval", 50);

    int status =
        ToolRunner.run(
            settings,
            new WALPlayer(),
            new String[] {log.toString(), source.name().toString(), target.name().toString()});

    assertThat(status).isZero();
    assertCopied(source, target);
  }

  /** The restore of a backup ends in such a load. */
  @Test
  void theDirectoriesOfARegionAreBulkLoadedIntoAnotherTable() throws Exception {
    Subject source = createSource();
    Subject target = Subject.create(cluster, BY_C);
    target.split(key(50));
    cluster.majorCompact(source.name());
    FileSystem files = cluster.utility().getTestFileSystem();
    Path directory = cluster.utility().getDataTestDirOnTestFS(source.name().toString());
    for (String family : List.of("d", Catalog.INDEX_FAMILY)) {
      Path stored = source.regionOf("r").getRegionFileSystem().getStoreDir(family);
      FileUtil.copy(
          files, stored, files, new Path(directory, family), false, cluster.configuration());
    }

    new BulkLoad(cluster, directory).into(target.name());

    assertCopied(source, target);
  }

  private Subject createSource() throws Exception {
    Subject source = Subject.create(cluster, BY_C);
    source.fill(keys(0, 100), C, "A");
    source.fill(keys(0, 10), C, "B");
    source.write(new Delete(bytes(key(99))));
    return source;
  }

  private static void assertCopied(Subject source, Subject target) throws Exception {
    assertThat(Rows.cells(target.scan())).isEqualTo(Rows.cells(source.scan()));
    target.expectAlways(finds(C.eq("B"), keys(0, 10)), finds(C.eq("A"), keys(10, 99)));
  }
}
