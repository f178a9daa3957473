package dev.sidekey.client.admin;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Problems;
import dev.sidekey.client.rpc.Futures;
import dev.sidekey.client.rpc.Servers;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.wire.Protocol;
import java.io.IOException;
import java.util.EnumSet;
import java.util.concurrent.Future;
import org.apache.hadoop.hbase.ClusterMetrics;
import org.apache.hadoop.hbase.ConcurrentTableModificationException;
import org.apache.hadoop.hbase.InvalidFamilyOperationException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/**
 * Edits a table's descriptor without losing another client's edit, which {@link Admin#modifyTable}
 * alone would overwrite.
 *
 * <p>Clients take turns through a lease that the table's first region grants. Before Sidekey is
 * attached nobody can grant it; then the turn goes to whoever adds the index family, which HBase
 * lets only one client do.
 */
public record DescriptorEditor(Connection connection, Servers servers, TableName table) {
  private static final long POLL_MILLIS = 100;
  private static final long RENEWAL_MILLIS = Protocol.LEASE_MILLIS / 12;

  /** One change to a descriptor. It throws to leave the table as it is. */
  @FunctionalInterface
  public interface Edit {
    void apply(TableDescriptor current, TableDescriptorBuilder next) throws IOException;
  }

  /** Throws what {@link #attachAndEdit} would, and changes nothing. */
  public void rehearse(Edit edit) throws IOException {
    try (Admin admin = connection.getAdmin()) {
      checkEnabled(admin);
      edited(admin.getDescriptor(table), true, edit);
    }
  }

  /** Like {@link #edit}, on a descriptor to which all that Sidekey needs has been added. */
  public void attachAndEdit(Edit edit) throws IOException {
    try (Admin admin = connection.getAdmin()) {
      checkEnabled(admin);
      inTurn(admin, true, edit, Lease.createRequired(servers, table));
    }
  }

  /** Applies {@code edit}, and returns once the regions have reopened. */
  public void edit(Edit edit) throws IOException {
    try (Admin admin = connection.getAdmin()) {
      checkEnabled(admin);
      inTurn(
          admin,
          false,
          (current, next) -> {
            edit.apply(current, next);
            IndexFamily.normalizeFamily(next);
          },
          Lease.createRequired(servers, table));
    }
  }

  /**
   * One change, which the master finishes whatever becomes of this client. It needs no working
   * Endpoint, and a disabled table needs no jar. Returns the descriptor that the table had.
   */
  public TableDescriptor detach() throws IOException {
    try (Admin admin = connection.getAdmin()) {
      return admin.isTableDisabled(table)
          ? apply(admin, false, Attachment::detach, () -> {})
          : inTurn(admin, false, Attachment::detach, Lease.createOptional(servers, table));
    }
  }

  private void checkEnabled(Admin admin) throws IOException {
    if (admin.isTableDisabled(table)) {
      throw new RefusedException(
          RefusedException.Reason.INVALID, "Table " + table + " is disabled; enable it first");
    }
  }

  private TableDescriptor inTurn(Admin admin, boolean attach, Edit edit, Lease lease)
      throws IOException {
    // A dry run, so that a refused edit leaves no trace.
    edited(admin.getDescriptor(table), attach, edit);
    try (lease) {
      while (!takeTurn(admin, attach, lease)) {
        Futures.await(Futures.after(POLL_MILLIS));
      }
      return apply(admin, attach, edit, lease::renew);
    }
  }

  private interface Renewal {
    void run() throws IOException;
  }

  private TableDescriptor apply(Admin admin, boolean attach, Edit edit, Renewal renewal)
      throws IOException {
    TableDescriptor current = admin.getDescriptor(table);
    TableDescriptor next = edited(current, attach, edit);
    if (!next.equals(current)) {
      Future<?> change = admin.modifyTableAsync(next);
      // It may wait behind other procedures for longer than a lease lasts.
      while (!Futures.isDoneWithin(change, RENEWAL_MILLIS)
          && !isDetachComplete(admin, current, next)) {
        renewal.run();
      }
    }
    return current;
  }

  /**
   * Whether the change from {@code current} to {@code next} is a detach that has reached every open
   * region. HBase's future also waits for offline regions to open, which they may never do.
   */
  private boolean isDetachComplete(Admin admin, TableDescriptor current, TableDescriptor next)
      throws IOException {
    return current.hasCoprocessor(Catalog.COPROCESSOR)
        && !next.hasCoprocessor(Catalog.COPROCESSOR)
        && admin.getDescriptor(table).equals(next)
        && admin
            .getClusterMetrics(EnumSet.of(ClusterMetrics.Option.LIVE_SERVERS))
            .getLiveServerMetrics()
            .values()
            .stream()
            .flatMap(server -> server.getRegionMetrics().values().stream())
            .filter(region -> RegionInfo.getTable(region.getRegionName()).equals(table))
            .allMatch(region -> region.getStoreCount() == next.getColumnFamilyCount());
  }

  private static TableDescriptor edited(TableDescriptor current, boolean attach, Edit edit)
      throws IOException {
    TableDescriptorBuilder next =
        attach ? Attachment.attach(current) : TableDescriptorBuilder.newBuilder(current);
    edit.apply(current, next);
    return next.build();
  }

  private boolean takeTurn(Admin admin, boolean attach, Lease lease) throws IOException {
    TableDescriptor current = admin.getDescriptor(table);
    if (Catalog.hasIndexFamily(current)) {
      if (current.hasCoprocessor(Catalog.COPROCESSOR)) {
        // The regions of a broken attachment grant nothing.
        return Problems.ofAttachment(current) != null || lease.take();
      }
      // Another client is attaching Sidekey, unless it died doing so.
      Long addedAt = IndexFamily.getAddedAt(current);
      return addedAt == null || System.currentTimeMillis() - addedAt > Protocol.LEASE_MILLIS;
    }
    if (!attach) {
      return true;
    }
    Attachment.checkNoForeignFamily(current);
    try {
      admin.addColumnFamily(table, IndexFamily.createTimestampedDescriptor());
      return true;
    } catch (InvalidFamilyOperationException | ConcurrentTableModificationException lostTheRace) {
      return false;
    }
  }
}
