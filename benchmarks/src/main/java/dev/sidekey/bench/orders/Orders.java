package dev.sidekey.bench.orders;

import java.util.HexFormat;
import java.util.SplittableRandom;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Orders as a function of their number: ten to a customer and a thousand to a city among the first
 * {@code count}. Each edition of an order has another customer, city and amount.
 */
public record Orders(int count, long seed, boolean randomKeys) {
  public static final int AMOUNTS = 1_000_000;
  private static final int NOTE_BYTES = 100;

  public Orders withRandomKeys() {
    return new Orders(count, seed, true);
  }

  public Order get(int order) {
    return get(order, 0);
  }

  public Order get(int order, int edition) {
    byte[] note = new byte[NOTE_BYTES];
    new SplittableRandom(draw(order, 0, 0)).nextBytes(note);
    return new Order(
        key(order),
        ref(order),
        customerName(customer(order, edition)),
        cityName(city(order, edition)),
        amount(order, edition),
        isOpen(order) ? "open" : "paid",
        note);
  }

  public byte[] key(int order) {
    return Bytes.toBytes(
        randomKeys ? hex(draw(order, 0, 1)) + hex(draw(order, 0, 2)) : "ORD" + padded(order, 10));
  }

  public String ref(int order) {
    return hex(draw(order, 0, 3));
  }

  public int customers() {
    return Math.max(1, count / 10);
  }

  public int cities() {
    return Math.max(1, count / 1000);
  }

  public int customer(int order, int edition) {
    return Math.floorMod(draw(order, edition, 4), customers());
  }

  public int city(int order, int edition) {
    return Math.floorMod(draw(order, edition, 5), cities());
  }

  public int amount(int order, int edition) {
    return Math.floorMod(draw(order, edition, 6), AMOUNTS);
  }

  /** The width of a range of amounts that has about this many orders; half of all at most. */
  public int amountsOf(int orders) {
    return Math.clamp((long) orders * AMOUNTS / count, 1, AMOUNTS / 2);
  }

  public static boolean isOpen(int order) {
    return order % 5 == 0;
  }

  public static String customerName(int customer) {
    return "C" + padded(customer, 7);
  }

  public static String cityName(int city) {
    return "City" + padded(city, 5);
  }

  private long draw(int order, int edition, int field) {
    return new SplittableRandom((seed << 48) ^ ((long) edition << 36) ^ ((long) order << 3) ^ field)
        .nextLong();
  }

  private static String hex(long number) {
    return HexFormat.of().toHexDigits(number);
  }

  private static String padded(int number, int digits) {
    String text = Integer.toString(number);
    return "0".repeat(Math.max(0, digits - text.length())) + text;
  }
}
