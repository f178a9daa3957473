package dev.sidekey.client.admin;

import java.io.IOException;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ClusterConnection;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.ipc.HBaseRpcController;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.FilterProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.apache.hbase.thirdparty.com.google.protobuf.ServiceException;

/**
 * Calls that make one server load a class, and then fail harmlessly. They use HBase's private
 * client API, since the public one sends a read to wherever its row is.
 */
public record ServerProbe(Admin admin, ServerName server) {
  private static final int TIMEOUT_MILLIS = 5000;

  private interface Call {
    void make(ClusterConnection connection, HBaseRpcController controller)
        throws IOException, ServiceException;
  }

  /** How a read with this filter fails. HBase looks up the region first, so one is needed. */
  public String failureOfFilter(RegionInfo region, String className) throws IOException {
    ClientProtos.GetRequest request =
        ClientProtos.GetRequest.newBuilder()
            .setRegion(
                RequestConverter.buildRegionSpecifier(
                    HBaseProtos.RegionSpecifier.RegionSpecifierType.REGION_NAME,
                    region.getRegionName()))
            .setGet(
                ClientProtos.Get.newBuilder()
                    .setRow(ByteString.copyFromUtf8("sidekey"))
                    .setFilter(FilterProtos.Filter.newBuilder().setName(className)))
            .build();
    return failureOf(
        (connection, controller) -> connection.getClient(server).get(controller, request));
  }

  /**
   * How asking for log entries of this class fails. Any server takes that call, and looks the class
   * up on its own classpath, but it also logs the failure as an error.
   */
  public String failureOfLookup(String className) throws IOException {
    HBaseProtos.LogRequest request =
        HBaseProtos.LogRequest.newBuilder()
            .setLogClassName(className)
            .setLogMessage(ByteString.EMPTY)
            .build();
    return failureOf(
        (connection, controller) -> connection.getAdmin(server).getLogEntries(controller, request));
  }

  /** The server's stack trace, or what kept the call from reaching it. */
  private String failureOf(Call call) throws IOException {
    if (!(admin.getConnection() instanceof ClusterConnection connection)) {
      throw new IOException("this kind of Connection cannot call one server");
    }
    HBaseRpcController controller = connection.getRpcControllerFactory().newController();
    controller.setCallTimeout(TIMEOUT_MILLIS);
    try {
      call.make(connection, controller);
    } catch (ServiceException e) {
      return String.valueOf(e.getCause() == null ? e : e.getCause());
    }
    throw new IOException("it did not load the class that it was asked to");
  }
}
