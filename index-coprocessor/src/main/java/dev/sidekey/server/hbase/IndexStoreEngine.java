package dev.sidekey.server.hbase;

import static java.util.Objects.requireNonNull;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.shaded.guava.reflect.Reflection;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CompoundConfiguration;
import org.apache.hadoop.hbase.MemoryCompactionPolicy;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.DefaultStoreEngine;
import org.apache.hadoop.hbase.regionserver.DefaultStoreFlusher;
import org.apache.hadoop.hbase.regionserver.FlushPolicyFactory;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.MemStoreLAB;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.StoreFileManager;
import org.apache.hadoop.hbase.regionserver.compactions.DefaultCompactor;
import org.apache.hadoop.hbase.regionserver.compactions.ExploringCompactionPolicy;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * HBase's default store engine, for the index family, whatever the table's is. The family never
 * blocks writes and never offers a split point. Public only because HBase creates it by name.
 */
public final class IndexStoreEngine extends DefaultStoreEngine {
  private @Nullable StoreFileManager withoutSplitPoint;

  /**
   * Overrides the index family's settings in the descriptor of a {@code region} that is about to
   * open its stores. The stored descriptor is unchanged, so this covers tables of any age.
   */
  @SuppressWarnings("RestrictedApi") // HBase has no hook that sets a store's configuration
  public static void install(Region region) {
    TableDescriptor table = region.getTableDescriptor();
    ColumnFamilyDescriptor stored = table.getColumnFamily(Bytes.toBytes(Catalog.INDEX_FAMILY));
    ColumnFamilyDescriptorBuilder family =
        ColumnFamilyDescriptorBuilder.newBuilder(stored)
            .setValue(STORE_ENGINE_CLASS_KEY, IndexStoreEngine.class.getName())
            .setValue(HStore.BLOCKING_STOREFILES_KEY, Integer.toString(Integer.MAX_VALUE))
            // The header alone would take a chunk of 2 MB that HBase does not account for.
            .setValue(MemStoreLAB.USEMSLAB_KEY, "false")
            // By their timestamps, all entries would count as cold data.
            .setValue("hbase.hstore.datatiering.type", "NONE");
    if (stored.getEncryptionType() == null) {
      Stream.of(table.getColumnFamilies())
          .map(ColumnFamilyDescriptor::getEncryptionType)
          .filter(Objects::nonNull)
          .findFirst()
          .ifPresent(family::setEncryptionType);
    }
    // A compacting memstore makes HBase replace the region's flush policy.
    if (table.getFlushPolicyClassName() != null
        || region.getReadOnlyConfiguration().get(FlushPolicyFactory.HBASE_FLUSH_POLICY_KEY)
            != null) {
      family.setInMemoryCompaction(MemoryCompactionPolicy.NONE);
    }
    ((HRegion) region)
        .setTableDescriptor(
            TableDescriptorBuilder.newBuilder(table).modifyColumnFamily(family.build()).build());
  }

  @Override
  protected void createComponents(Configuration inherited, HStore store, CellComparator comparator)
      throws IOException {
    skipDefaultResources(inherited);
    Configuration settings = new CompoundConfiguration().add(inherited);
    settings.set(DEFAULT_COMPACTION_POLICY_CLASS_KEY, ExploringCompactionPolicy.class.getName());
    settings.set(DEFAULT_COMPACTOR_CLASS_KEY, DefaultCompactor.class.getName());
    settings.set(DEFAULT_STORE_FLUSHER_CLASS_KEY, DefaultStoreFlusher.class.getName());
    // Here the count only decides how urgent the family's compactions are.
    settings.setInt(
        HStore.BLOCKING_STOREFILES_KEY,
        store
            .getHRegion()
            .getReadOnlyConfiguration()
            .getInt(HStore.BLOCKING_STOREFILES_KEY, HStore.DEFAULT_BLOCKING_STOREFILE_COUNT));
    super.createComponents(settings, store, comparator);
    withoutSplitPoint = hideSplitPoint(super.getStoreFileManager());
  }

  @Override
  public StoreFileManager getStoreFileManager() {
    return requireNonNull(withoutSplitPoint);
  }

  /**
   * A store's configuration delegates every read to the region's. Yet writing a file copies it,
   * which makes it parse and keep 150 KB of Hadoop's defaults, unless it has looked for them
   * before.
   */
  private static void skipDefaultResources(Configuration storeSettings) {
    ClassLoader loader = storeSettings.getClassLoader();
    storeSettings.setClassLoader(ClassLoader.getPlatformClassLoader());
    try {
      var unused = new Configuration(storeSettings);
    } finally {
      storeSettings.setClassLoader(loader);
    }
  }

  /** A proxy, since the interface differs between HBase's versions and the class is not public. */
  private static StoreFileManager hideSplitPoint(StoreFileManager files) {
    return Reflection.newProxy(
        StoreFileManager.class,
        (proxy, method, arguments) -> {
          try {
            return method.getName().equals("getSplitPoint")
                ? Optional.empty()
                : method.invoke(files, arguments);
          } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
          }
        });
  }
}
