package dev.sidekey.it;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One thread's seeded choices. */
public record Dice(SplittableRandom random) {
  /** Run with {@code -Dseed=N} for other choices. */
  public static final long SEED = Long.getLong("seed", 1);

  public Dice() {
    this(SEED);
  }

  public Dice(long seed) {
    this(new SplittableRandom(seed));
  }

  /** Returns a positive seed that differs from run to run. */
  public static long createSeed() {
    return new SplittableRandom().nextLong(1, 1_000_000_000);
  }

  public Dice split() {
    return new Dice(random.split());
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  public boolean oneIn(int times) {
    return below(times) == 0;
  }

  /** Both ends are included. */
  public int between(int low, int high) {
    return random.nextInt(low, high + 1);
  }

  public <T> T pick(List<T> options) {
    return options.get(below(options.size()));
  }

  /** From {@code least} to {@code most} things. */
  public <T> List<T> several(int least, int most, Supplier<T> thing) {
    return Stream.generate(thing).limit(between(least, most)).toList();
  }
}
