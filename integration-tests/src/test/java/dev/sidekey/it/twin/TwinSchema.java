package dev.sidekey.it.twin;

import dev.sidekey.it.Dice;
import dev.sidekey.it.model.Field;
import dev.sidekey.it.model.Probe;
import dev.sidekey.schema.Index;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;

/** The twins' columns and indexes, and the keys, values and timestamps that operations use. */
final class TwinSchema {
  static final Field<String> CITY = Field.text("a:city");
  static final Field<Long> COUNT = Field.int64("a:count");
  static final Field<String> NOTE = Field.text("a:note");
  static final Field<Long> AMOUNT = Field.int64("b:amount");
  static final Field<String> TAGS = Field.textElements("b:tags");

  /** In a family that no index reads. Its name sorts before that of the index family. */
  static final Field<String> UNINDEXED = Field.text("U:other");

  static final List<Field<?>> FIELDS = List.of(CITY, COUNT, NOTE, AMOUNT, TAGS, UNINDEXED);
  static final List<String> FAMILIES = List.of("a", "b", "U");
  static final byte[] UNKNOWN_FAMILY = Bytes.toBytes("unknown");

  static final List<Index> INDEXES =
      List.of(
          Index.named("by_city").on(CITY.column(), AMOUNT.column().desc()),
          Index.named("by_count").on(COUNT.column()).include(NOTE.column()),
          Index.named("by_amount").on(AMOUNT.column()),
          Index.named("by_tag").on(TAGS.column()));

  /** Together they read every entry of every index. */
  static final List<Probe> PROBES =
      List.of(
          // The oracle decodes bytes that are not UTF-8 to this character, and loses their order.
          CITY.lt("\uFFFD").ascending(CITY),
          CITY.eq("Lyon").and(AMOUNT.ge(0L)).descending(AMOUNT),
          COUNT.ge(Long.MIN_VALUE).selecting(COUNT, NOTE),
          AMOUNT.ge(Long.MIN_VALUE).ascending(AMOUNT),
          TAGS.eq("x").or(TAGS.eq("y")));

  /** Under a family TTL, older cells have expired. No cell expires during a run. */
  static final long EXPIRY_TIMESTAMP = 500_000_000_000L;

  /** Client timestamps have at most 12 digits, which tells them from those of a server. */
  private static final long FIRST_TIMESTAMP = 900_000_000_000L;

  private static final List<String> WORDS = List.of("Lyon", "Oslo", "Évry", "a", "a\0", "");

  private TwinSchema() {}

  /** Some keys are the start of a region followed by zeros, where its index cells are stored. */
  static byte[] pickRow(Dice dice) {
    String prefix = dice.pick(List.of("\0", "b", "g", "m", "s", "z"));
    return Bytes.toBytes(prefix + dice.pick(List.of("", "\0", "\0".repeat(8), "1", "2", "3")));
  }

  /** There are few, so that they collide. */
  static long pickTimestamp(Dice dice) {
    return dice.oneIn(10) ? dice.between(0, 2) : FIRST_TIMESTAMP + dice.below(6);
  }

  /** Some values are not of the type of {@code field}, or longer than an entry stores. */
  static byte[] pickValue(Field<?> field, Dice dice) {
    if (dice.oneIn(15)) {
      return Bytes.toBytes(dice.pick(List.of("bad", "Lyon".repeat(100))));
    }
    if (field.equals(TAGS)) {
      return Bytes.toBytes(dice.pick(List.of("[]", "[\"x\"]", "[\"y\"]", "[\"x\",\"y\",\"x\"]")));
    }
    return field.column().type().isInteger()
        ? Bytes.toBytes((long) dice.between(-3, 3))
        : Bytes.toBytes(dice.pick(WORDS));
  }
}
