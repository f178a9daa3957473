package dev.sidekey.server;

import static dev.sidekey.shaded.guava.base.Preconditions.checkArgument;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Setting;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.server.admin.AdminCalls;
import dev.sidekey.server.call.Assignment;
import dev.sidekey.server.call.Call;
import dev.sidekey.server.hbase.HostRegion;
import dev.sidekey.server.query.Queries;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.Protocol;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Callable;

/** Reads a request and has it answered, or says why not. {@code host} took the call. */
record Dispatcher(Parts host, Callable<List<IndexedRegion>> siblings) {
  Calls.Response answer(ByteBuffer bytes) throws Exception {
    try {
      region()
          .settings()
          .check(Setting.MAX_REQUEST_BYTES, bytes.remaining(), "The request has %d bytes");
      Calls.Request request = Calls.Request.parseFrom(bytes);
      checkArgument(
          request.getVersion() == Protocol.VERSION,
          "The client speaks version %s of Sidekey's protocol, and this server version %s",
          request.getVersion(),
          Protocol.VERSION);
      boolean readsRows = request.hasQuery() || request.getStatus().getCountRows();
      return readsRows ? host.admission.admit(() -> answer(request)) : answer(request);
    } catch (RefusedException refusal) {
      return refusal(refusal.reason(), refusal);
    } catch (IllegalArgumentException invalid) {
      return refusal(RefusedException.Reason.INVALID, invalid);
    }
  }

  private Calls.Response answer(Calls.Request request) throws Exception {
    Call call = new Call(request, siblings.call());
    AdminCalls admin = new AdminCalls(call, region());
    return switch (request.getCallCase()) {
      case QUERY -> Queries.answer(call, request.getQuery(), host.region);
      case STATUS -> admin.status(request.getStatus()).build();
      case VERIFY -> admin.verify(request.getVerify()).build();
      case REBUILD -> admin.rebuild(request.getRebuild()).build();
      case LEASE -> admin.lease(request.getLease()).build();
      case DESCRIBE ->
          call.serve(false, Assignment::part)
              .setKeyLayout(Catalog.layout(region().table()).name())
              .build();
      case CALL_NOT_SET ->
          throw new IllegalArgumentException("This server does not know that kind of call");
    };
  }

  private Calls.Response refusal(RefusedException.Reason reason, Exception cause) {
    host.region.metrics().refused(reason);
    return refusalOf(reason, cause);
  }

  static Calls.Response refusalOf(RefusedException.Reason reason, Exception cause) {
    return Calls.Response.newBuilder()
        .setRefusal(
            Calls.Refusal.newBuilder()
                .setReason(reason.name())
                .setMessage(String.valueOf(cause.getMessage())))
        .build();
  }

  private HostRegion region() {
    return host.region.host();
  }
}
