package dev.sidekey.bench.workloads;

import dev.sidekey.bench.orders.Order;
import dev.sidekey.bench.orders.Orders;
import dev.sidekey.bench.orders.Question;
import dev.sidekey.bench.orders.Question.Kind;
import dev.sidekey.bench.orders.Truth;
import dev.sidekey.bench.systems.HBaseStore;
import dev.sidekey.bench.systems.OrderStore;
import dev.sidekey.bench.systems.SidekeyStore;
import dev.sidekey.bench.timing.Race;
import dev.sidekey.bench.timing.Rates;
import dev.sidekey.bench.timing.Report;
import dev.sidekey.client.AsyncSidekey;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The race: every system answers the same queries, compacted and cached, and then otherwise. */
public final class QueryWorkloads {
  private static final String SMALL_CACHE = "-small-cache";
  private static final String UPDATED = "-updated";
  private static final String CLIENTS = "clients-16";
  private static final int CLIENT_THREADS = 16;
  private static final List<Kind> POINT_QUERIES = List.of(Kind.REF, Kind.CUSTOMER);

  /** A day's updates change one order in so many. */
  private static final int UPDATED_ONE_IN = 10;

  /** Each of the two small caches holds one byte in so many of one system's data. */
  private static final int CACHED_ONE_IN = 40;

  private static final int ROW_BYTES = 400;
  private static final int REHEARSED_TURNS = 8;
  private static final int FULLY_CHECKED_QUESTIONS = 3;

  private final Stage stage;
  private final AsyncSidekey async;
  private final Lineup lineup;
  private final Map<Kind, Race.Quiz<Question>> quizzes = new EnumMap<>(Kind.class);
  private Truth truth;

  public QueryWorkloads(Stage stage, AsyncSidekey async) {
    this.stage = stage;
    this.async = async;
    this.lineup = new Lineup(stage);
    this.truth = new Truth(stage.orders(), _ -> 0);
  }

  public void run() throws Exception {
    Report report = stage.report();
    List<Kind> kinds =
        Stream.of(Kind.values())
            .filter(kind ->
                report.wantsAny(
                        List.of(
                            kind.workload(),
                            kind.workload() + UPDATED,
                            kind.workload() + SMALL_CACHE))
                    || (kind == Kind.CUSTOMER && report.wants(CLIENTS)))
            .toList();
    if (kinds.isEmpty()
        && !report.wantsAny(List.of("size", "build", SteadyUpdateWorkload.NAME))
        && !report.wantsAny(FeatureWorkloads.NAMES)) {
      return;
    }
    try (lineup) {
      lineup.load(stage.contestants().wants(SidekeyStore.LOOSE));
      // JVMs go on compiling for longer than any one workload waits for a gain.
      for (Kind kind : kinds) {
        for (Race.Entrant<Question> entrant : indexedEntrants(kind)) {
          stage
              .race()
              .rehearse(quiz(kind), entrant, REHEARSED_TURNS * Kind.values().length / kinds.size());
        }
      }
      for (Kind kind : kinds) {
        race(kind, "");
      }
      manyClients();
      if (lineup.sidekey != null) {
        new FeatureWorkloads(stage, truth, lineup.sidekey).run();
      }
      withSmallCache();
      afterUpdates();
      if (lineup.sidekey != null) {
        new SteadyUpdateWorkload(stage, lineup.sidekey).run();
      }
    }
  }

  private void manyClients() throws Exception {
    if (!stage.report().wants(CLIENTS)) {
      return;
    }
    Race.Quiz<Question> quiz = quiz(Kind.CUSTOMER);
    List<Rates.Runner> runners = new ArrayList<>();
    for (Race.Entrant<Question> entrant : indexedEntrants(Kind.CUSTOMER)) {
      runners.add(
          new Rates.Runner(
              CLIENTS,
              entrant.system(),
              Rates.asking(quiz, entrant.system(), stage.race().warmed(quiz, entrant)),
              () -> {}));
    }
    stage.rates().run(runners, CLIENT_THREADS, "queries/s");
  }

  private void withSmallCache() throws Exception {
    if (POINT_QUERIES.stream()
        .anyMatch(kind -> stage.report().wants(kind.workload() + SMALL_CACHE))) {
      stage
          .tables()
          .server()
          .limitCaches(
              Math.max(1 << 20, (long) stage.orders().count() * ROW_BYTES / CACHED_ONE_IN));
      for (Kind kind : POINT_QUERIES) {
        race(kind, SMALL_CACHE);
      }
      stage.tables().server().limitCaches(Long.MAX_VALUE);
    }
  }

  private void afterUpdates() throws Exception {
    if (Stream.of(Kind.values())
        .noneMatch(kind -> stage.report().wants(kind.workload() + UPDATED))) {
      return;
    }
    Orders orders = stage.orders();
    for (OrderStore store : lineup.updated()) {
      stage.load(
          Math.ceilDiv(orders.count(), UPDATED_ONE_IN),
          numbers ->
              store.write(
                  numbers.mapToObj(number -> orders.get(number * UPDATED_ONE_IN, 1)).toList(),
                  OrderStore.Change.CUSTOMER_CITY_AND_AMOUNT));
      store.settle();
    }
    truth = new Truth(orders, order -> order % UPDATED_ONE_IN == 0 ? 1 : 0);
    quizzes.clear();
    // The small cache has left the data uncached.
    for (Race.Entrant<Question> entrant : indexedEntrants(Kind.CITY)) {
      stage.race().rehearse(quiz(Kind.CITY), entrant, REHEARSED_TURNS);
    }
    for (Kind kind : Kind.values()) {
      race(kind, UPDATED);
    }
  }

  private void race(Kind kind, String suffix) throws Exception {
    if (!stage.report().wants(kind.workload() + suffix)) {
      return;
    }
    List<Race.Entrant<Question>> entrants = indexedEntrants(kind);
    boolean isPoint = POINT_QUERIES.contains(kind);
    if (lineup.loose != null && !suffix.equals(UPDATED) && (isPoint || kind == Kind.COUNT)) {
      enter(entrants, SidekeyStore.LOOSE, kind, lineup.loose.finders());
    }
    HBaseStore plain = lineup.plain;
    SidekeyStore sidekey = lineup.sidekey;
    if (suffix.isEmpty() && plain != null) {
      if (isPoint || kind == Kind.CITY) {
        enter(entrants, "get", kind, List.of((question, rows) -> plain.get(question.keys(), rows)));
      }
      if (kind == Kind.CUSTOMER) {
        enter(entrants, "filter-scan", kind, List.of(plain::filterScan));
      }
    }
    if (suffix.isEmpty() && sidekey != null) {
      enter(entrants, "sidekey-async", kind, List.of(sidekey.asyncFinder(async)));
      if (kind == Kind.CUSTOMER) {
        enter(entrants, "sidekey-plain-scan", kind, List.of(sidekey::filterScan));
      }
    }
    stage.race().run(kind.workload() + suffix, quiz(kind), entrants);
  }

  private List<Race.Entrant<Question>> indexedEntrants(Kind kind) throws Exception {
    List<Race.Entrant<Question>> entrants = new ArrayList<>();
    for (OrderStore store : lineup.indexed) {
      enter(entrants, store.system(), kind, store.finders());
    }
    return entrants;
  }

  /** Every column of a few answers is checked here. The timed ones are checked by their keys. */
  private void enter(
      List<Race.Entrant<Question>> entrants,
      String system,
      Kind kind,
      List<OrderStore.Finder> finders)
      throws Exception {
    if (!stage.contestants().wants(system)) {
      return;
    }
    List<Race.Answer<Question>> ways = new ArrayList<>();
    for (OrderStore.Finder finder : finders) {
      for (Question question :
          quiz(kind).questions().stream().limit(FULLY_CHECKED_QUESTIONS).toList()) {
        finder.find(question, row -> checkColumns(system, row.whole()));
      }
      ways.add(question -> {
        long[] digest = {0};
        return finder.find(question, row -> digest[0] += kind.digest(row)) + digest[0];
      });
    }
    entrants.add(new Race.Entrant<>(system, ways));
  }

  private void checkColumns(String system, Order found) {
    String wanted = truth.withKey(found.key()).text();
    if (!found.text().equals(wanted)) {
      throw new IllegalStateException(
          system + " returned " + found.text() + " in place of " + wanted);
    }
  }

  private Race.Quiz<Question> quiz(Kind kind) throws Exception {
    Race.Quiz<Question> quiz = quizzes.get(kind);
    if (quiz == null) {
      int count =
          Math.min(
              stage.orders().count(),
              switch (kind) {
                case CITY -> Math.min(1000, stage.orders().cities());
                case CITY_AND_AMOUNT -> 5000;
                default -> 50_000;
              });
      SplittableRandom random = new SplittableRandom(stage.orders().seed());
      List<Question> questions = new ArrayList<>();
      while (questions.size() < count) {
        questions.add(truth.ask(kind, random));
      }
      quiz = new Race.Quiz<>(questions, Question::digest);
      quizzes.put(kind, quiz);
    }
    return quiz;
  }
}
