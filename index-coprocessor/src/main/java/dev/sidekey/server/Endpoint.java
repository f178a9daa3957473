package dev.sidekey.server;

import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.RpcCallback;
import com.google.protobuf.RpcController;
import com.google.protobuf.Service;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.server.hbase.Internals;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.shaded.protobuf.InvalidProtocolBufferException;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.Protocol;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hadoop.hbase.DoNotRetryIOException;

/** The service of {@code envelope.proto}. Any region takes a call, and serves its siblings too. */
final class Endpoint implements Service {
  private static final ServiceDescriptor SERVICE = loadService();
  private static final Message EMPTY =
      DynamicMessage.getDefaultInstance(SERVICE.getMethods().get(0).getInputType());
  private static final FieldDescriptor PAYLOAD = EMPTY.getDescriptorForType().getFields().get(0);

  private final Callable<Parts> host;
  private final Callable<List<IndexedRegion>> siblings;

  Endpoint(Callable<Parts> host, Callable<List<IndexedRegion>> siblings) {
    this.host = host;
    this.siblings = siblings;
  }

  @Override
  public void callMethod(
      MethodDescriptor method,
      RpcController controller,
      Message envelope,
      RpcCallback<Message> done) {
    try {
      var request = (com.google.protobuf.ByteString) envelope.getField(PAYLOAD);
      byte[] response = Hooks.safelyGet(() -> answer(request.asReadOnlyByteBuffer())).toByteArray();
      done.run(
          EMPTY
              .newBuilderForType()
              .setField(PAYLOAD, com.google.protobuf.ByteString.copyFrom(response))
              .build());
    } catch (IOException e) {
      Internals.fail(
          controller,
          e instanceof InvalidProtocolBufferException
              ? new DoNotRetryIOException("Not a Sidekey request: " + e.getMessage())
              : e);
    }
  }

  private Calls.Response answer(ByteBuffer request) throws Exception {
    try {
      return new Dispatcher(host.call(), siblings).answer(request);
    } catch (RefusedException atRest) {
      return Dispatcher.refusalOf(atRest.reason(), atRest);
    }
  }

  @Override
  public ServiceDescriptor getDescriptorForType() {
    return SERVICE;
  }

  @Override
  public Message getRequestPrototype(MethodDescriptor method) {
    return EMPTY;
  }

  @Override
  public Message getResponsePrototype(MethodDescriptor method) {
    return EMPTY;
  }

  private static ServiceDescriptor loadService() {
    try {
      return FileDescriptor.buildFrom(
              FileDescriptorSet.parseFrom(Protocol.envelopeDescriptors()).getFile(0),
              new FileDescriptor[0])
          .getServices()
          .get(0);
    } catch (IOException | DescriptorValidationException e) {
      throw new IllegalStateException("Sidekey's jar is damaged", e);
    }
  }
}
