package dev.sidekey.bench.timing;

import dev.sidekey.shaded.guava.collect.ContiguousSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.HdrHistogram.Histogram;

/**
 * Times systems on the same questions: each warmed until it stops improving, then in turns. Every
 * answer is checked.
 *
 * @param measured how long each system is timed
 */
public record Race(Report report, Duration measured, long seed) {
  static final int TURNS = 4;
  private static final int MAX_WARM_TURNS = 80;
  private static final int TURNS_WITHOUT_GAIN = 4;
  private static final double GAIN = 0.97;

  /** One way to answer a question. It returns a digest of what it found. */
  @FunctionalInterface
  public interface Answer<Q> {
    long to(Q question) throws Exception;
  }

  /** The questions of a workload, and the digests of their true answers. */
  public record Quiz<Q>(List<Q> questions, Answer<Q> truth) {
    /** The numbers below {@code count}. */
    public static Quiz<Integer> ofNumbers(int count, Answer<Integer> truth) {
      return new Quiz<>(ContiguousSet.closedOpen(0, count).asList(), truth);
    }

    /** Asks one, and returns the nanoseconds that the answer took. */
    long ask(String system, Answer<Q> answer, SplittableRandom random) throws Exception {
      Q question = questions.get(random.nextInt(questions.size()));
      long start = System.nanoTime();
      long found = answer.to(question);
      long nanos = System.nanoTime() - start;
      if (found != truth.to(question)) {
        throw new IllegalStateException(
            system
                + " answered "
                + question
                + " with "
                + found
                + " in place of "
                + truth.to(question));
      }
      return nanos;
    }
  }

  /** A system, and the ways in which its users might ask. The fastest is timed. */
  public record Entrant<Q>(String system, List<Answer<Q>> ways) {
    public static <Q> Entrant<Q> of(String system, Answer<Q> way) {
      return new Entrant<>(system, List.of(way));
    }
  }

  public <Q> void run(String workload, Quiz<Q> quiz, List<Entrant<Q>> entrants) throws Exception {
    if (!report.wants(workload)) {
      return;
    }
    List<Answer<Q>> ways = new ArrayList<>();
    List<Histogram> times = new ArrayList<>();
    for (Entrant<Q> entrant : entrants) {
      ways.add(warmed(quiz, entrant));
      times.add(new Histogram(3));
    }
    for (int turn = 1; turn <= TURNS; turn++) {
      for (int i = 0; i < entrants.size(); i++) {
        times
            .get(i)
            .add(
                turn(
                    quiz,
                    entrants.get(i).system,
                    ways.get(i),
                    new SplittableRandom(seed + turn),
                    turnNanos()));
      }
    }
    for (int i = 0; i < entrants.size(); i++) {
      report.add(
          workload, entrants.get(i).system, times.get(i).getValueAtPercentile(50) / 1e6, "ms");
      report.add(
          workload + "-p99",
          entrants.get(i).system,
          times.get(i).getValueAtPercentile(99) / 1e6,
          "ms");
    }
  }

  /** Asks in each of the entrant's ways for {@code turns} in all, and measures nothing. */
  public <Q> void rehearse(Quiz<Q> quiz, Entrant<Q> entrant, int turns) throws Exception {
    for (Answer<Q> way : entrant.ways) {
      turn(
          quiz,
          entrant.system,
          way,
          new SplittableRandom(System.nanoTime()),
          turns * turnNanos() / entrant.ways.size());
    }
  }

  /** The entrant's fastest way, once it has stopped improving. */
  public <Q> Answer<Q> warmed(Quiz<Q> quiz, Entrant<Q> entrant) throws Exception {
    SplittableRandom random = new SplittableRandom(seed);
    Answer<Q> fastest = entrant.ways.getFirst();
    long best = Long.MAX_VALUE;
    for (int turn = 0, idle = 0; turn < MAX_WARM_TURNS && idle < TURNS_WITHOUT_GAIN; turn++) {
      long before = best;
      for (Answer<Q> way : entrant.ways) {
        long median =
            turn(quiz, entrant.system, way, random, turnNanos() / entrant.ways.size())
                .getValueAtPercentile(50);
        fastest = median < best ? way : fastest;
        best = Math.min(best, median);
      }
      idle = best < before * GAIN ? 0 : idle + 1;
    }
    return fastest;
  }

  long turnNanos() {
    return measured.toNanos() / TURNS;
  }

  private static <Q> Histogram turn(
      Quiz<Q> quiz, String system, Answer<Q> way, SplittableRandom random, long length)
      throws Exception {
    Histogram nanos = new Histogram(3);
    long end = System.nanoTime() + length;
    do {
      nanos.recordValue(quiz.ask(system, way, random));
    } while (System.nanoTime() < end);
    return nanos;
  }
}
