package dev.sidekey.bench.orders;

/** A row that has reached the client, decoded only as far as it is asked. */
public interface FoundRow {
  byte[] key() throws Exception;

  long amount() throws Exception;

  Order whole() throws Exception;
}
