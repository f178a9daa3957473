package dev.sidekey.bench.orders;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.util.Bytes;

/** What a table of orders holds, worked out with no database. */
public final class Truth {
  private static final int COUNTED_ROWS = 10_000;

  private final Orders orders;
  private final IntUnaryOperator editionOf;
  private final Sorted byCustomer;
  private final Sorted byCity;
  private final Sorted byAmount;

  /** Each order's value in the upper half of a long, and its number in the lower. */
  private record Sorted(long[] pairs) {
    IntStream between(long from, long to) {
      return Arrays.stream(pairs, rank(from), rank(to)).mapToInt(pair -> (int) pair);
    }

    int rank(long value) {
      int found = Arrays.binarySearch(pairs, value << Integer.SIZE);
      return found >= 0 ? found : -found - 1;
    }
  }

  private record KnownRow(Order whole) implements FoundRow {
    @Override
    public byte[] key() {
      return whole.key();
    }

    @Override
    public long amount() {
      return whole.amount();
    }
  }

  public Truth(Orders orders, IntUnaryOperator editionOf) {
    this.orders = orders;
    this.editionOf = editionOf;
    this.byCustomer = sorted(orders::customer);
    this.byCity = sorted(orders::city);
    this.byAmount = sorted(orders::amount);
  }

  public Orders orders() {
    return orders;
  }

  public IntStream ofCustomer(int customer) {
    return byCustomer.between(customer, customer + 1L);
  }

  public IntStream inCity(int city) {
    return byCity.between(city, city + 1L);
  }

  public long countAmounts(long from, long to) {
    return (long) byAmount.rank(to) - byAmount.rank(from);
  }

  /** The order that has this sequential key. */
  public Order withKey(byte[] key) {
    return current(Integer.parseInt(Bytes.toString(key).substring("ORD".length())));
  }

  public Question ask(Question.Kind kind, SplittableRandom random) throws Exception {
    int order = random.nextInt(orders.count());
    int customer = random.nextInt(orders.customers());
    int city = random.nextInt(orders.cities());
    int from = random.nextInt(Orders.AMOUNTS / 2);
    int to =
        from + (kind == Question.Kind.TOP ? Orders.AMOUNTS / 2 : orders.amountsOf(COUNTED_ROWS));
    IntStream matches =
        switch (kind) {
          case REF -> IntStream.of(order);
          case CUSTOMER -> ofCustomer(customer);
          case CITY -> inCity(city);
          case TOP -> byAmount.between(from, to).limit(Question.TOP_ROWS);
          case COUNT -> IntStream.empty();
          case CITY_AND_AMOUNT ->
              inCity(city).filter(match -> amount(match) >= from && amount(match) < to);
        };
    List<byte[]> keys = new ArrayList<>();
    long digest = kind == Question.Kind.COUNT ? countAmounts(from, to) : 0;
    for (int match : matches.toArray()) {
      KnownRow row = new KnownRow(current(match));
      keys.add(row.key());
      digest += kind.digest(row);
    }
    String value =
        switch (kind) {
          case REF -> orders.ref(order);
          case CUSTOMER -> Orders.customerName(customer);
          case CITY, CITY_AND_AMOUNT -> Orders.cityName(city);
          case TOP, COUNT -> "";
        };
    return new Question(kind, value, from, to, keys, digest);
  }

  private Order current(int order) {
    return orders.get(order, editionOf.applyAsInt(order));
  }

  private int amount(int order) {
    return orders.amount(order, editionOf.applyAsInt(order));
  }

  private Sorted sorted(IntBinaryOperator valueOf) {
    long[] pairs = new long[orders.count()];
    Arrays.setAll(
        pairs,
        order ->
            (long) valueOf.applyAsInt(order, editionOf.applyAsInt(order)) << Integer.SIZE | order);
    Arrays.sort(pairs);
    return new Sorted(pairs);
  }
}
