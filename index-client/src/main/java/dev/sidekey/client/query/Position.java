package dev.sidekey.client.query;

import dev.sidekey.schema.RefusedException;
import dev.sidekey.shaded.guava.hash.Hashing;
import dev.sidekey.wire.Messages;
import dev.sidekey.wire.Stored;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Where a query has got to. It names a row and not a region, so it outlives splits and moves.
 *
 * <p>As a token: a fingerprint of the query, the two fields and a checksum, in URL-safe Base64.
 *
 * @param after the last row's sort key, or without an order its stored key; empty at the start
 * @param rowsReturned counted against the query's limit
 */
record Position(byte[] after, long rowsReturned) {
  private static final int FIXED_BYTES = 2 * Long.BYTES + Integer.BYTES;

  static Position of(QuerySpec query) throws RefusedException {
    String token = query.token();
    if (token == null) {
      return new Position(new byte[0], 0);
    }
    byte[] bytes;
    try {
      bytes = Base64.getUrlDecoder().decode(token);
    } catch (IllegalArgumentException e) {
      throw damaged();
    }
    int checked = bytes.length - Integer.BYTES;
    if (bytes.length < FIXED_BYTES || Bytes.toInt(bytes, checked) != checksum(bytes, checked)) {
      throw damaged();
    }
    if (Bytes.toLong(bytes, 0) != fingerprint(query)) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "The page token belongs to another query: the table, the condition or the order differs");
    }
    return new Position(
        Arrays.copyOfRange(bytes, 2 * Long.BYTES, checked),
        Math.max(0, Bytes.toLong(bytes, Long.BYTES)));
  }

  String token(QuerySpec query) {
    ByteBuffer bytes =
        ByteBuffer.allocate(FIXED_BYTES + after.length)
            .putLong(fingerprint(query))
            .putLong(rowsReturned)
            .put(after);
    bytes.putInt(checksum(bytes.array(), bytes.position()));
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.array());
  }

  private static long fingerprint(QuerySpec query) {
    Stored.Index identity =
        Stored.Index.newBuilder()
            .setName(query.table().getNameAsString())
            .setCondition(Messages.of(query.condition()))
            .addAllKeys(Messages.ofOrders(query.order()))
            .build();
    return Hashing.farmHashFingerprint64().hashBytes(identity.toByteArray()).asLong();
  }

  private static int checksum(byte[] bytes, int length) {
    return Hashing.crc32c().hashBytes(bytes, 0, length).asInt();
  }

  private static RefusedException damaged() {
    return new RefusedException(
        RefusedException.Reason.INVALID,
        "The page token is damaged; pass it exactly as the previous page gave it");
  }
}
