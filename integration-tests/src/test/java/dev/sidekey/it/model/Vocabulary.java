package dev.sidekey.it.model;

import static dev.sidekey.it.model.Schema.AMOUNT;
import static dev.sidekey.it.model.Schema.CITY;
import static dev.sidekey.it.model.Schema.NAME;
import static dev.sidekey.it.model.Schema.NOTE;
import static dev.sidekey.it.model.Schema.RANK;
import static dev.sidekey.it.model.Schema.SESSION;
import static dev.sidekey.it.model.Schema.TAGS;
import static java.util.stream.Collectors.joining;

import dev.sidekey.it.Dice;
import dev.sidekey.schema.Index;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The values that rows hold, and queries for them. There are few, so that they often collide. Still
 * rows share none with busy rows, so a count of them is exact whatever the writers do.
 */
enum Vocabulary {
  BUSY("", 0),
  STILL("~", 1_000_000_000);

  private static final List<String> WORDS =
      List.of("a", "a\0", "ab", "Lyon", "LYON", "lyon", "Évry", "évry");

  /** Longer than a row key may be. */
  private static final String OVERSIZED = "a".repeat(33_000);

  private final String prefix;
  private final long middle;

  Vocabulary(String prefix, long middle) {
    this.prefix = prefix;
    this.middle = middle;
  }

  byte[] cell(Field<?> field, Dice dice) {
    if (dice.oneIn(25)) {
      return Bytes.toBytes(dice.pick(List.of("", "bad", "[\"a\"")));
    }
    if (field.equals(TAGS)) {
      return Bytes.toBytes(
          Stream.generate(() -> '"' + tag(dice) + '"')
              .limit(dice.between(0, 3))
              .collect(joining(",", "[", "]")));
    }
    return field.column().type().isInteger()
        ? Bytes.toBytes(number(dice))
        : Bytes.toBytes(word(dice));
  }

  /** A query that this index serves. */
  Probe probe(Index index, Dice dice) {
    boolean ordered = dice.oneIn(2);
    if (index.equals(Schema.BY_CITY)) {
      Probe probe = text(CITY, dice).selecting(CITY);
      return ordered ? probe.ascending(CITY) : probe;
    }
    if (index.equals(Schema.BY_RANK)) {
      return ordered ? range(RANK, dice).descending(RANK) : range(RANK, dice);
    }
    if (index.equals(Schema.BY_CITY_AMOUNT)) {
      Probe probe = CITY.eq(word(dice)).selecting(CITY, AMOUNT);
      probe = dice.oneIn(2) ? probe.and(range(AMOUNT, dice)) : probe;
      return ordered ? probe.descending(AMOUNT) : probe;
    }
    if (index.equals(Schema.COVERING)) {
      Probe probe = range(AMOUNT, dice).selecting(AMOUNT, NOTE, RANK);
      probe = dice.oneIn(3) ? probe.and(range(RANK, dice)) : probe;
      return ordered ? probe.ascending(AMOUNT) : probe;
    }
    if (index.equals(Schema.PARTIAL)) {
      return text(NOTE, dice).and(AMOUNT.gt(0L));
    }
    if (index.equals(Schema.BY_NAME)) {
      Probe probe = NAME.eq(word(dice)).or(NAME.eq(word(dice))).selecting(NAME);
      return ordered ? probe.ascending(NAME) : probe;
    }
    if (index.equals(Schema.BY_TAG)) {
      return TAGS.eq(tag(dice)).or(TAGS.eq(tag(dice)));
    }
    Probe probe = text(SESSION, dice);
    return dice.oneIn(2) ? probe.and(range(RANK, dice)) : probe;
  }

  /** A query that leaves the planner to intersect or unite indexes. */
  Probe mixedProbe(Dice dice) {
    return dice.oneIn(2)
        ? text(CITY, dice).and(range(RANK, dice))
        : TAGS.eq(tag(dice)).or(NAME.eq(word(dice)));
  }

  private Probe text(Field<String> field, Dice dice) {
    return dice.oneIn(2)
        ? field.eq(word(dice))
        : field.startsWith(prefix + dice.pick(List.of("", "a", "L")));
  }

  private Probe range(Field<Long> field, Dice dice) {
    long low = number(dice);
    return field.between(low, low + dice.between(0, 6));
  }

  private String word(Dice dice) {
    return prefix + (dice.oneIn(150) ? OVERSIZED + dice.between(0, 1) : dice.pick(WORDS));
  }

  private String tag(Dice dice) {
    return prefix + "tag" + dice.between(0, 4);
  }

  private long number(Dice dice) {
    return middle + dice.between(-4, 4);
  }
}
