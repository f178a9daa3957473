package dev.sidekey.client.rpc;

import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.sidekey.shaded.protobuf.CodedInputStream;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.Messages;
import dev.sidekey.wire.Protocol;
import java.io.IOException;

/** Puts requests into the protobuf 2.5.0 message that HBase carries, and takes responses out. */
final class Envelopes {
  static final MethodDescriptor METHOD = loadMethod();
  static final Message EMPTY = DynamicMessage.getDefaultInstance(METHOD.getOutputType());
  private static final FieldDescriptor PAYLOAD = METHOD.getInputType().getFields().get(0);

  private Envelopes() {}

  static Message seal(Calls.Request request) {
    return EMPTY
        .newBuilderForType()
        .setField(PAYLOAD, com.google.protobuf.ByteString.copyFrom(request.toByteArray()))
        .build();
  }

  static Calls.Response open(Message envelope) throws IOException {
    CodedInputStream in =
        Messages.wrap(((com.google.protobuf.ByteString) envelope.getField(PAYLOAD)).toByteArray())
            .newCodedInput();
    in.enableAliasing(true);
    return Calls.Response.parseFrom(in);
  }

  /** A row of the region that is to take the call. */
  static byte[] destination(Calls.Request request) {
    return request.getRanges(0).getFrom().toByteArray();
  }

  private static MethodDescriptor loadMethod() {
    try {
      return FileDescriptor.buildFrom(
              FileDescriptorSet.parseFrom(Protocol.envelopeDescriptors()).getFile(0),
              new FileDescriptor[0])
          .getServices()
          .get(0)
          .getMethods()
          .get(0);
    } catch (IOException | DescriptorValidationException e) {
      throw new IllegalStateException("Sidekey's jar is damaged", e);
    }
  }
}
