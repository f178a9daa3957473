package dev.sidekey.bench.timing;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;

/** Measures how much work several threads get done. */
public final class Rates implements AutoCloseable {
  /** Kept, since a JDBC connection belongs to its thread. */
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private final Race race;

  /** A step of work. It returns how many units it did, and 0 when there is no more. */
  @FunctionalInterface
  public interface Step {
    int take() throws Exception;
  }

  /** What a system does after its turn, untimed. */
  @FunctionalInterface
  public interface Rest {
    void take() throws Exception;
  }

  /** A system's work, under the name of its figure. */
  public record Runner(String workload, String system, Step step, Rest rest) {}

  /** What some turns achieved. */
  public record Progress(long units, long nanos) {
    public double perSecond() {
      return units * 1e9 / nanos;
    }

    public Progress plus(Progress more) {
      return new Progress(units + more.units, nanos + more.nanos);
    }
  }

  public Rates(Race race) {
    this.race = race;
  }

  /** A step that asks one question, and checks the answer. */
  public static <Q> Step asking(Race.Quiz<Q> quiz, String system, Race.Answer<Q> way) {
    return () -> {
      quiz.ask(system, way, new SplittableRandom(ThreadLocalRandom.current().nextLong()));
      return 1;
    };
  }

  /** Warms the runners, then times them in turns. */
  public void run(List<Runner> runners, int threadCount, String unit) throws Exception {
    List<Progress> totals =
        new ArrayList<>(Collections.nCopies(runners.size(), new Progress(0, 0)));
    for (int turn = 0; turn <= Race.TURNS; turn++) {
      for (int i = 0; i < runners.size(); i++) {
        Progress progress =
            during(
                Duration.ofNanos(race.turnNanos() * (turn == 0 ? Race.TURNS : 1)),
                threadCount,
                runners.get(i).step);
        runners.get(i).rest.take();
        if (turn > 0) {
          totals.set(i, totals.get(i).plus(progress));
        }
      }
    }
    for (int i = 0; i < runners.size(); i++) {
      race.report()
          .add(runners.get(i).workload, runners.get(i).system, totals.get(i).perSecond(), unit);
    }
  }

  /** Each thread takes steps until the time is up or the work runs out. */
  public Progress during(Duration time, int threadCount, Step step) throws Exception {
    long start = System.nanoTime();
    Callable<Long> worker =
        () -> {
          long units = 0;
          int done;
          do {
            done = step.take();
            units += done;
          } while (done > 0 && System.nanoTime() - start < time.toNanos());
          return units;
        };
    long units = 0;
    for (Future<Long> finished : threads.invokeAll(Collections.nCopies(threadCount, worker))) {
      units += finished.get();
    }
    return new Progress(units, System.nanoTime() - start);
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
