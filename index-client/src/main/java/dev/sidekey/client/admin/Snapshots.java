package dev.sidekey.client.admin;

import dev.sidekey.catalog.Catalog;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.SnapshotDescription;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos;

/** Reads snapshots' descriptors from HBase's files, since no call of the master returns them. */
public final class Snapshots {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private Snapshots() {}

  /** Whether each names a class of Sidekey's; empty where this client cannot read the files. */
  public static List<Optional<Boolean>> needJar(
      Configuration settings, List<SnapshotDescription> snapshots) throws IOException {
    List<Callable<Optional<Boolean>>> reads =
        snapshots.stream()
            .<Callable<Optional<Boolean>>>map(snapshot -> () -> needsJar(settings, snapshot))
            .toList();
    return Errands.run(reads, PATIENCE).stream().map(read -> read.flatMap(done -> done)).toList();
  }

  private static Optional<Boolean> needsJar(Configuration settings, SnapshotDescription snapshot) {
    try {
      Path directory = new Path(settings.get(HConstants.HBASE_DIR), HConstants.SNAPSHOT_DIR_NAME);
      Path manifest = new Path(new Path(directory, snapshot.getName()), "data.manifest");
      try (InputStream bytes = manifest.getFileSystem(settings).open(manifest)) {
        TableDescriptor table =
            ProtobufUtil.toTableDescriptor(
                SnapshotProtos.SnapshotDataManifest.parseFrom(bytes).getTableSchema());
        return Optional.of(
            table.hasCoprocessor(Catalog.COPROCESSOR)
                || table.hasCoprocessor(Catalog.GUARD)
                || Catalog.SPLIT_POLICY.equals(table.getRegionSplitPolicyClassName()));
      }
    } catch (IOException | IllegalArgumentException outOfReach) {
      return Optional.empty();
    }
  }
}
