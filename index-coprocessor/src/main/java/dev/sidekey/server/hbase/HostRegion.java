package dev.sidekey.server.hbase;

import static java.util.Objects.requireNonNull;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Settings;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.shaded.guava.collect.Lists;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.ipc.RpcServer;
import org.apache.hadoop.hbase.metrics.MetricRegistry;
import org.apache.hadoop.hbase.regionserver.CompactSplit;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.RegionServerServices;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.security.Superusers;
import org.apache.hadoop.hbase.security.visibility.VisibilityController;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The region that a coprocessor instance runs in. */
public final class HostRegion {
  private static final PrivateField MINI_BATCH_SIZE =
      new PrivateField(HRegion.class, "miniBatchSize", int.class);
  private static final long VISIBILITY_POLL_NANOS = 100_000;

  private final HRegion region;
  private final RegionCoprocessorEnvironment environment;
  private final ByteRange keys;
  private final Settings settings;
  private final Custody custody;
  private final InternalOperations internalOperations;
  private final OtherObservers otherObservers;
  private final List<byte[]> dataFamilies;

  public HostRegion(RegionCoprocessorEnvironment environment) {
    this.region = (HRegion) environment.getRegion();
    this.environment = environment;
    this.keys = new ByteRange(info().getStartKey(), info().getEndKey());
    this.custody = new Custody(region);
    this.dataFamilies =
        table().getColumnFamilyNames().stream()
            .filter(name -> !Bytes.toString(name).equals(Catalog.INDEX_FAMILY))
            .toList();
    this.internalOperations = new InternalOperations(region);
    this.otherObservers =
        new OtherObservers(
            region, Objects.requireNonNullElse(findSetting(Catalog.PASSIVE_OBSERVERS), ""));
    this.settings =
        new Settings(
            this::findSetting,
            complaint ->
                LoggerFactory.getLogger(HostRegion.class).warn("In {}, {}", this, complaint));
  }

  private @Nullable String findSetting(String key) {
    String value = table().getValue(key);
    return value == null ? configuration().getRaw(key) : value;
  }

  public RegionInfo info() {
    return region.getRegionInfo();
  }

  public ByteRange keys() {
    return keys;
  }

  public TableDescriptor table() {
    return region.getTableDescriptor();
  }

  public String server() {
    return environment.getServerName().getAddress().toString();
  }

  /** The server's settings, overridden by the table's values. */
  public Configuration configuration() {
    return environment.getConfiguration();
  }

  public Settings settings() {
    return settings;
  }

  public Custody custody() {
    return custody;
  }

  public InternalOperations getInternalOperations() {
    return internalOperations;
  }

  public OtherObservers getOtherObservers() {
    return otherObservers;
  }

  public MemStorePressure getMemStorePressure() {
    return new MemStorePressure(region, getServer());
  }

  /** Whether both the table and the server's {@code compaction_switch} allow compactions. */
  public boolean isCompactionEnabled() {
    return table().isCompactionEnabled()
        && getServer().getCompactionRequestor() instanceof CompactSplit compactions
        && compactions.isCompactionsEnabled();
  }

  private RegionServerServices getServer() {
    return (RegionServerServices) environment.getOnlineRegions();
  }

  /** How many operations of a batch that is not atomic HBase writes at once. */
  public int getMiniBatchSize() {
    return (int) MINI_BATCH_SIZE.get(region);
  }

  public void setMiniBatchSize(int operationCount) {
    MINI_BATCH_SIZE.set(region, operationCount);
  }

  /** Takes HBase's shared lock on {@code row}. The same thread must release it. */
  public Region.RowLock lockRow(byte[] row) throws IOException {
    return region.getRowLock(row, true);
  }

  /** Waits until every write that has a sequence id is visible, and returns the last of the ids. */
  public long awaitVisibility() throws IOException {
    long writePoint = region.getMVCC().getWritePoint();
    while (region.getMVCC().getReadPoint() < writePoint) {
      if (!isAvailable()) {
        throw new NotServingRegionException(this + " is closing");
      }
      LockSupport.parkNanos(VISIBILITY_POLL_NANOS);
    }
    return writePoint;
  }

  public boolean isClosed() {
    return region.isClosed();
  }

  /** False while the region is being constructed, and once HBase has unloaded Sidekey from it. */
  public boolean hasSidekeyLoaded() {
    return hasCoprocessorHost()
        && region.getCoprocessorHost().findCoprocessor(Catalog.COPROCESSOR) != null;
  }

  /**
   * In a coprocessor's {@code start}, whether HBase is replacing the coprocessors of the region.
   */
  public boolean hasCoprocessorHost() {
    return region.getCoprocessorHost() != null;
  }

  public MetricRegistry metricRegistry() {
    return environment.getMetricRegistryForRegionServer();
  }

  /** Throws if the caller has used up a quota on reads. */
  public ReadQuota beginRead() throws IOException {
    return new ReadQuota(environment);
  }

  public boolean isPrimary() {
    return info().getReplicaId() == RegionInfo.DEFAULT_REPLICA_ID;
  }

  public boolean isReadOnly() {
    return region.isReadOnly();
  }

  public boolean isAvailable() {
    return region.isAvailable();
  }

  /** Whether it has finished opening, so that it may be written to. */
  @SuppressWarnings("ReferenceEquality") // an earlier opening of the region would be equal
  public boolean isOnline() {
    return environment.getOnlineRegions().getRegion(info().getEncodedName()) == region
        && isAvailable();
  }

  public boolean hasVisibilityLabels() {
    return region.getCoprocessorHost().findCoprocessor(VisibilityController.class) != null;
  }

  /**
   * The instances of {@code coprocessor} in this server's regions of the table, this one's
   * included.
   */
  public <C extends RegionCoprocessor> List<C> siblings(Class<C> coprocessor) throws IOException {
    List<C> found = new ArrayList<>();
    for (Region sibling : environment.getOnlineRegions().getRegions(info().getTable())) {
      C instance = ((HRegion) sibling).getCoprocessorHost().findCoprocessor(coprocessor);
      if (instance != null
          && sibling.getRegionInfo().getReplicaId() == RegionInfo.DEFAULT_REPLICA_ID) {
        found.add(instance);
      }
    }
    return found;
  }

  public List<Family> dataFamilies() {
    return Lists.transform(dataFamilies, this::family);
  }

  public Family family(byte[] name) {
    return new Family(region, requireNonNull(region.getStore(name), "no such family"));
  }

  /** Keeps the region from closing until the result is closed, on the same thread. */
  public Closeable keepOpen() throws IOException {
    return internalOperations.keepOpen();
  }

  /** Fixes what readers see, and keeps the region open. */
  public Snapshot snapshot() throws IOException {
    return snapshot(OptionalLong.empty());
  }

  /** Like {@link #snapshot()}, at the {@code readPoint} of an open scanner if one is given. */
  public Snapshot snapshot(OptionalLong readPoint) throws IOException {
    return new Snapshot(region, keepOpen(), readPoint);
  }

  /**
   * Has the other coprocessors judge {@code scan} for the current RPC's caller. They throw, or
   * leave a filter on it that hides cells. If they could do more to it, it is refused.
   */
  public void authorizeRead(Scan scan) throws IOException {
    ScanChanges changes = otherObservers.overrides("preScannerOpen") ? new ScanChanges(scan) : null;
    region.getCoprocessorHost().preScannerOpen(scan);
    if (changes != null && changes.isChanged()) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          ("A coprocessor of table %s changes the rows, columns, time range or values of scans in"
                  + " preScannerOpen, which a query cannot follow. Read the table with a Scan")
              .formatted(info().getTable()));
    }
    OtherObservers.Hook hook = otherObservers.findResultHook();
    if (hook != null) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          ("Coprocessor %s of table %s overrides %s, so it may hide or change values that a query"
                  + " would return. Read the table with a Scan or, if the coprocessor changes no"
                  + " result, add its class to %s")
              .formatted(
                  hook.className(),
                  info().getTable(),
                  hook.methodName(),
                  Catalog.PASSIVE_OBSERVERS));
    }
  }

  /** Whether a scan would hide nothing from the current RPC's caller. */
  public boolean mayReadEverything() throws IOException {
    Scan scan = wholeRows();
    try {
      authorizeRead(scan);
      // Under visibility labels every scan gets a filter, which passes all for a superuser.
      return !scan.hasFilter()
          || RpcServer.getRequestUser().filter(Superusers::isSuperUser).isPresent();
    } catch (AccessDeniedException | RefusedException denied) {
      return false;
    }
  }

  /** A scan of every data family. */
  public Scan wholeRows() {
    Scan scan = new Scan();
    dataFamilies.forEach(scan::addFamily);
    return scan;
  }

  /** Keeps a family out of replication, whatever its descriptor says. Call it before opening. */
  public void keepLocal(byte[] family) {
    region.getReplicationScope().remove(family);
  }

  /** Throws unless the caller may administer the table, which is the right that a flush needs. */
  public void authorizeAdmin() throws IOException {
    region.getCoprocessorHost().preFlush(FlushLifeCycleTracker.DUMMY);
  }

  @Override
  public String toString() {
    return "region " + info().getEncodedName() + " of " + info().getTable();
  }
}
