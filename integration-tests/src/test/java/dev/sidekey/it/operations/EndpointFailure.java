package dev.sidekey.it.operations;

import com.google.protobuf.Message;
import com.google.protobuf.Service;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.coprocessor.EndpointObserver;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;

/** A coprocessor that fails every Endpoint call to its table. */
public final class EndpointFailure implements RegionCoprocessor, EndpointObserver {
  static final String MESSAGE = "Injected Endpoint failure";

  @Override
  public Optional<EndpointObserver> getEndpointObserver() {
    return Optional.of(this);
  }

  @Override
  public Message preEndpointInvocation(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Service service,
      String methodName,
      Message request)
      throws IOException {
    throw new DoNotRetryIOException(MESSAGE);
  }
}
