package dev.sidekey.client;

import dev.sidekey.client.admin.Attachment;
import dev.sidekey.client.admin.Snapshots;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.SnapshotDescription;
import org.apache.hadoop.hbase.client.TableDescriptor;

/**
 * What is left after Sidekey is taken off a table. A server without the jar aborts when it opens a
 * table restored from a snapshot that needs it. Only snapshots that the caller may list are named.
 *
 * @param layout how the table's keys are still stored. Unless it is plain, the table goes on
 *     recording it for {@link Sidekey#table}, but the servers no longer refuse other keys.
 * @param snapshotsNeedingJar the table's snapshots that were taken with Sidekey attached
 * @param snapshotsInDoubt those of which this client, without HBase's files, cannot tell
 */
public record Detachment(
    KeyLayout layout, List<String> snapshotsNeedingJar, List<String> snapshotsInDoubt) {

  /**
   * Of the table whose descriptor was {@code before}, and which had Sidekey at least from the time
   * {@code attachedSince}.
   */
  static Detachment of(Admin admin, TableDescriptor before, OptionalLong attachedSince)
      throws IOException {
    List<SnapshotDescription> snapshots =
        admin.listSnapshots().stream()
            .filter(snapshot -> before.getTableName().equals(snapshot.getTableName()))
            .toList();
    List<Optional<Boolean>> needs = Snapshots.needJar(admin.getConfiguration(), snapshots);
    List<String> needing = new ArrayList<>();
    List<String> inDoubt = new ArrayList<>();
    for (int i = 0; i < snapshots.size(); i++) {
      SnapshotDescription snapshot = snapshots.get(i);
      if (needs.get(i).orElse(snapshot.getCreationTime() >= attachedSince.orElse(Long.MAX_VALUE))) {
        needing.add(snapshot.getName());
      } else if (needs.get(i).isEmpty()) {
        // It may be of this attachment or of an earlier one.
        inDoubt.add(snapshot.getName());
      }
    }
    return new Detachment(
        Attachment.lastingLayout(before), List.copyOf(needing), List.copyOf(inDoubt));
  }
}
