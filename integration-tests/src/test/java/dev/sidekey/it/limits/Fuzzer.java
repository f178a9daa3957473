package dev.sidekey.it.limits;

import static dev.sidekey.it.limits.SmallHeapServer.N;
import static dev.sidekey.it.limits.SmallHeapServer.TABLE;
import static dev.sidekey.it.limits.SmallHeapServer.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.ServiceException;
import dev.sidekey.bytes.ByteRange;
import dev.sidekey.catalog.Catalog;
import dev.sidekey.client.Query;
import dev.sidekey.client.Sidekey;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.Messages;
import dev.sidekey.wire.Protocol;
import dev.sidekey.wire.Stored;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Sends damaged requests and tokens. Each must get an answer or a refusal, and no internal error.
 */
record Fuzzer(Connection connection, Random random) {
  /** A token ends in a checksum, which a forger would put right. */
  void tokens(int count) throws IOException {
    Query all = Sidekey.on(connection).query(TABLE).where(N.between(100L, 140L));
    List<Query> queries = List.of(all, all.orderBy(N.desc(), TEXT));
    List<String> tokens = List.of(queries.get(0).page(3).token(), queries.get(1).page(3).token());
    int refused = 0;
    for (int i = 0; i < count; i++) {
      byte[] whole = Base64.getUrlDecoder().decode(tokens.get(i % 2));
      byte[] bytes = new Mutator(random).bytes(whole);
      if (i % 3 == 0 && bytes.length >= Integer.BYTES) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, 0, bytes.length - Integer.BYTES);
        Bytes.putInt(bytes, bytes.length - Integer.BYTES, (int) checksum.getValue());
      }
      String token =
          i % 10 == 1 ? new String(bytes, UTF_8) : Base64.getUrlEncoder().encodeToString(bytes);
      try {
        assertThat(queries.get(i % 2).after(token).page(3).rows())
            .allMatch(row -> N.valueIn(row) >= 100 && N.valueIn(row) <= 140);
        assertThat(i % 3 == 0 || Arrays.equals(bytes, whole))
            .as("the damaged token %s is refused", token)
            .isTrue();
      } catch (RefusedException refusal) {
        assertThat(refusal).hasMessageContaining("token");
        refused++;
      }
    }
    System.out.printf("Tokens: %d of %d refused%n", refused, count);
  }

  void requests(int count) throws Exception {
    MethodDescriptor method =
        FileDescriptor.buildFrom(
                FileDescriptorSet.parseFrom(Protocol.envelopeDescriptors()).getFile(0),
                new FileDescriptor[0])
            .getServices()
            .get(0)
            .getMethods()
            .get(0);
    Message empty = DynamicMessage.getDefaultInstance(method.getInputType());
    var payload = method.getInputType().getFields().get(0);
    List<Calls.Request> seeds = seeds();
    Map<String, Integer> outcomes = new TreeMap<>();
    try (Table table = connection.getTable(TABLE)) {
      for (int i = 0; i < count; i++) {
        byte[] request = new Mutator(random).message(seeds.get(i % seeds.size()).toByteArray());
        try {
          Message answer =
              table
                  .coprocessorService(new byte[1])
                  .callBlockingMethod(
                      method,
                      null,
                      empty
                          .newBuilderForType()
                          .setField(payload, ByteString.copyFrom(request))
                          .build(),
                      empty);
          Calls.Response response =
              Calls.Response.parseFrom(((ByteString) answer.getField(payload)).toByteArray());
          outcomes.merge(
              response.hasRefusal() ? response.getRefusal().getReason() : "answered",
              1,
              Integer::sum);
        } catch (ServiceException e) {
          assertThat(e.getCause())
              .as("request %s", HexFormat.of().formatHex(request, 0, Math.min(300, request.length)))
              .hasMessageContaining("Not a Sidekey request");
          outcomes.merge("unreadable", 1, Integer::sum);
        }
      }
    }
    System.out.println("Requests: " + outcomes);
    assertThat(outcomes).containsKeys("answered", "unreadable", "INVALID", "LIMIT", "NO_INDEX");
  }

  private List<Calls.Request> seeds() throws IOException {
    Condition condition =
        N.between(5L, 50L)
            .and(
                TEXT.startsWith("t")
                    .or(TEXT.field("a").elements().ne("b"))
                    .or(Column.key().gt("k")));
    Calls.Query query =
        Calls.Query.newBuilder()
            .setCondition(Messages.of(condition))
            .setExplain(true)
            .addAuthorizations("label")
            .build();
    Calls.Rows rows =
        Calls.Rows.newBuilder()
            .setMaxRows(10)
            .setMaxBytes(1000)
            .setChosen(true)
            .addColumns(Messages.of(TEXT))
            .build();
    Calls.Rows ordered =
        rows.toBuilder()
            .addAllOrder(Messages.ofOrders(List.of(N.desc(), TEXT)))
            .setAfter(Messages.wrap(new byte[] {1, 126, 100, -1, 1, 116, 0, 7}))
            .build();
    Stored.Range all = Messages.of(ByteRange.ALL);
    Stored.Range some = Messages.of(new ByteRange(new byte[] {0}, new byte[] {1}));
    long index =
        Catalog.indexes(connection.getAdmin().getDescriptor(TABLE), _ -> {}).getFirst().id();
    Calls.Request request =
        Calls.Request.newBuilder()
            .setVersion(Protocol.VERSION)
            .setTimeoutMillis(5000)
            .addRanges(all)
            .build();
    return Stream.of(
            request.toBuilder().setQuery(query.toBuilder().setRows(rows)),
            request.toBuilder().setQuery(query.toBuilder().setRows(ordered).setForcedIndex("by_n")),
            request.toBuilder()
                .setQuery(
                    query.toBuilder()
                        .setAggregate(
                            Calls.Aggregate.newBuilder()
                                .setSum(Messages.of(N))
                                .setGroupBy(Messages.of(TEXT)))),
            request.toBuilder()
                .setQuery(
                    query.toBuilder()
                        .setCondition(Messages.of(N.in(List.of(1L, 9L)).and(TEXT.le("u"))))
                        .setRows(ordered)),
            request.toBuilder()
                .setRanges(0, some)
                .setVerify(
                    Calls.Verify.newBuilder()
                        .setIndexId(index)
                        .addResumes(
                            Calls.Verify.Resume.newBuilder()
                                .setRange(some)
                                .setPosition(Messages.wrap(new byte[] {1, 2, 2, 0, 1, 0})))),
            request.toBuilder().setStatus(Calls.Status.getDefaultInstance()))
        .map(Calls.Request.Builder::build)
        .toList();
  }
}
