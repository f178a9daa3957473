package dev.sidekey.bench.systems;

import dev.sidekey.bench.orders.FoundRow;
import dev.sidekey.bench.orders.Order;
import dev.sidekey.bench.orders.Question;
import java.io.IOException;
import java.util.List;

/** One system's table of orders. Several threads may write to it or ask it. Closing drops it. */
public interface OrderStore extends AutoCloseable {
  /** The columns of the indexes, in the order in which they are added. */
  List<String> INDEXED = List.of("ref", "cust", "city", "amt");

  /** Which columns a write sets. */
  enum Change {
    WHOLE_ROW,
    CUSTOMER_CITY_AND_AMOUNT,
    STATUS
  }

  /** Takes each row of an answer. */
  @FunctionalInterface
  interface Sink {
    void accept(FoundRow row) throws Exception;
  }

  /** One way to ask. */
  @FunctionalInterface
  interface Finder {
    /** Passes on the rows, or for a count returns it; else 0. */
    long find(Question question, Sink rows) throws Exception;
  }

  String system();

  void write(List<Order> orders, Change change) throws Exception;

  /** Adds the next of {@link #INDEXED}, and returns when it is built. */
  void addIndex() throws Exception;

  /** Finishes what writes left for later, so that it does not slow the next system's turn. */
  default void settle() throws Exception {}

  void flush() throws Exception;

  /** Brings data and indexes to their smallest and fastest form. */
  void compact() throws Exception;

  /** Of the indexes alone, once compacted. */
  long indexBytes() throws Exception;

  /** The ways that a user might ask. The race keeps the fastest. */
  List<Finder> finders();

  @Override
  void close() throws IOException;
}
