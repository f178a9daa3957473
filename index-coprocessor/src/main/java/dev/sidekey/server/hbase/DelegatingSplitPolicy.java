package dev.sidekey.server.hbase;

import static dev.sidekey.shaded.guava.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.ipc.RpcCall;
import org.apache.hadoop.hbase.ipc.RpcServer;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.RegionSplitPolicy;
import org.apache.hadoop.hbase.regionserver.SteppingSplitPolicy;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RegionServerStatusProtos;
import org.apache.hadoop.hbase.util.CommonFSUtils;
import org.apache.hadoop.hbase.util.FSTableDescriptors;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Leaves splitting to the policy that the table would otherwise have, but for one side family. */
public abstract class DelegatingSplitPolicy extends RegionSplitPolicy {
  private final String sideFamily;
  private final String ownPolicyKey;
  private @Nullable RegionSplitPolicy delegate;

  /** The master creates a policy while it serves a request to split, and names no region to it. */
  private final @Nullable TableName requestedTable = findRequestedTable();

  /** The table's value {@code ownPolicyKey} may name the policy to defer to. */
  protected DelegatingSplitPolicy(String sideFamily, String ownPolicyKey) {
    this.sideFamily = sideFamily;
    this.ownPolicyKey = ownPolicyKey;
  }

  @Override
  protected void configureForRegion(HRegion region) {
    super.configureForRegion(region);
    delegate = createDelegate(region.getTableDescriptor());
    try {
      method("configureForRegion", HRegion.class).invoke(delegate, region);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot load the split policy named by " + ownPolicyKey, e);
    }
  }

  private RegionSplitPolicy createDelegate(TableDescriptor table) {
    return ReflectionUtils.newInstance(policyNamed(table, table.getValue(ownPolicyKey)), getConf());
  }

  /** A wrong name must not keep the region from opening, so the site's policy stands in. */
  private Class<? extends RegionSplitPolicy> policyNamed(
      TableDescriptor table, @Nullable String name) {
    try {
      Class<? extends RegionSplitPolicy> type =
          getSplitPolicyClass(
              TableDescriptorBuilder.newBuilder(table).setRegionSplitPolicyClassName(name).build(),
              getConf());
      checkArgument(
          !DelegatingSplitPolicy.class.isAssignableFrom(type), "%s cannot defer to itself", type);
      return type;
    } catch (IOException | IllegalArgumentException e) {
      LoggerFactory.getLogger(DelegatingSplitPolicy.class)
          .warn("Passing over {} of {}", ownPolicyKey, table.getTableName(), e);
      return name == null ? SteppingSplitPolicy.class : policyNamed(table, null);
    }
  }

  @Override
  protected boolean shouldSplit() {
    return (boolean) requireNonNull(ask("shouldSplit"));
  }

  @Override
  protected boolean canSplit() {
    return (boolean) requireNonNull(ask("canSplit"));
  }

  @Override
  protected byte @Nullable [] getSplitPoint() {
    return (byte[]) ask("getSplitPoint");
  }

  /**
   * Both daughters get references to all of the side family's files. Where the table's own policy
   * is unknown they do for every family, which costs a compaction and loses nothing.
   */
  @Override
  protected synchronized boolean skipStoreFileRangeCheck(String family) {
    if (family.equals(sideFamily)) {
      return true;
    }
    if (delegate == null && requestedTable != null) {
      try {
        delegate =
            createDelegate(
                FSTableDescriptors.getTableDescriptorFromFs(
                    CommonFSUtils.getRootDirFileSystem(getConf()),
                    CommonFSUtils.getRootDir(getConf()),
                    requestedTable));
      } catch (IOException e) {
        LoggerFactory.getLogger(DelegatingSplitPolicy.class)
            .warn("Cannot read {} of {}", ownPolicyKey, requestedTable, e);
      }
    }
    return delegate == null || (boolean) requireNonNull(ask("skipStoreFileRangeCheck", family));
  }

  private static @Nullable TableName findRequestedTable() {
    Object request = RpcServer.getCurrentCall().map(RpcCall::getParam).orElse(null);
    if (request instanceof MasterProtos.SplitTableRegionRequest split) {
      return ProtobufUtil.toTableName(split.getRegionInfo().getTableName());
    }
    return request instanceof RegionServerStatusProtos.ReportRegionStateTransitionRequest report
            && report.getTransitionCount() == 1
        ? ProtobufUtil.toTableName(report.getTransition(0).getRegionInfo(0).getTableName())
        : null;
  }

  private @Nullable Object ask(String methodName, Object... arguments) {
    try {
      Class<?>[] types = Stream.of(arguments).map(Object::getClass).toArray(Class<?>[]::new);
      return method(methodName, types).invoke(requireNonNull(delegate), arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("The table's own split policy failed", e);
    }
  }

  /** The policy's methods are protected, so another package can reach them only like this. */
  private static Method method(String name, Class<?>... parameters) throws NoSuchMethodException {
    Method method = RegionSplitPolicy.class.getDeclaredMethod(name, parameters);
    method.setAccessible(true);
    return method;
  }
}
