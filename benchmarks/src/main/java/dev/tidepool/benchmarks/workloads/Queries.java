package dev.tidepool.benchmarks.workloads;

import dev.tidepool.Aql;
import dev.tidepool.Pond;
import dev.tidepool.benchmarks.factory.Batches;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Check;
import dev.tidepool.benchmarks.harness.Peer;
import dev.tidepool.benchmarks.harness.Result;
import dev.tidepool.benchmarks.harness.Round;
import dev.tidepool.benchmarks.harness.Stopwatch;
import dev.tidepool.benchmarks.harness.Target;
import dev.tidepool.benchmarks.harness.Workload;
import dev.tidepool.benchmarks.peers.SqliteRows;
import dev.tidepool.runtime.Tidepool;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** AQL over the whole log, and for the newest event of one workpiece. */
public final class Queries implements Workload {
  private static final Aql<Long> SUM =
      Aql.of("FROM 'workpiece' FILTER _.result = 'good' AGGREGATE SUM(_.cycleMs)", Long.class);
  private static final Aql<Long> LAST =
      Aql.of("FROM `workpiece:{id}` AGGREGATE LAST(_.cycleMs)", Long.class);
  private static final int LOOKUPS = 5_000;
  private static final int GROWTH = 10;

  private final Random random = new Random(1);

  private interface Lookup {
    long lastCycleMs(String workpiece) throws Exception;
  }

  private interface Total {
    long goodCycleMs() throws Exception;
  }

  @Override
  public String name() {
    return "query";
  }

  @Override
  public List<Result> run(Bench bench) throws Exception {
    int size = bench.size(1_000_000, 200_000);
    List<Machined> events = new Factory().events(size);
    var results = new ArrayList<Result>();
    try (Pond pond = Tidepool.open(bench.newFolder());
        Pond larger = Tidepool.open(bench.newFolder());
        var rows = new SqliteRows(bench.newFolder(), events)) {
      Map<String, Integer> newest = fill(pond, size, 1);
      Map<String, Integer> newestInLarger = fill(larger, size, GROWTH);
      results.addAll(
          bench.race(
              "FILTER and SUM, " + count(size),
              Target.times(2),
              sum(events, () -> one(pond, SUM)),
              new Peer(SqliteRows.NAME, sum(events, rows::goodCycleMs))));
      Round last = last(newest, id -> one(pond, LAST.with("id", id)));
      results.addAll(
          bench.race(
              "LAST, " + count(size),
              Target.times(2),
              last,
              new Peer(SqliteRows.NAME, last(newest, rows::lastCycleMs))));
      results.addAll(
          bench.race(
              "LAST, " + count(GROWTH * size),
              Target.times(1),
              last(newestInLarger, id -> one(larger, LAST.with("id", id))),
              new Peer("Tidepool, " + count(size), last)));
    }
    return results;
  }

  /** Returns each workpiece's last cycle time. */
  private static Map<String, Integer> fill(Pond pond, int size, int times) throws Exception {
    var factory = new Factory();
    var newest = new HashMap<String, Integer>();
    for (int i = 0; i < times; i++) {
      List<Machined> events = factory.events(size);
      Batches.publish(pond, events);
      for (Machined event : events) newest.put(event.workpiece(), event.cycleMs());
    }
    return newest;
  }

  private static Round sum(List<Machined> events, Total total) {
    long expected =
        events.stream()
            .filter(event -> event.result().equals("good"))
            .mapToLong(Machined::cycleMs)
            .sum();
    return () ->
        Stopwatch.perSecond(
            events.size(), () -> Check.equal("The sum", total.goodCycleMs(), expected));
  }

  /** Other workpieces in each round, from all over the log, so that no cache holds them all. */
  private Round last(Map<String, Integer> newest, Lookup lookup) {
    List<Map.Entry<String, Integer>> all = List.copyOf(newest.entrySet());
    return () -> {
      List<Map.Entry<String, Integer>> asked =
          random.ints(LOOKUPS, 0, all.size()).mapToObj(all::get).toList();
      return Stopwatch.perSecond(
          LOOKUPS,
          () -> {
            for (Map.Entry<String, Integer> workpiece : asked) {
              Check.equal(
                  "The last cycle",
                  lookup.lastCycleMs(workpiece.getKey()),
                  (long) workpiece.getValue());
            }
          });
    };
  }

  private static long one(Pond pond, Aql<Long> query) {
    return pond.query(query).toList().get(0);
  }

  private static String count(int events) {
    return String.format(Locale.ROOT, "%,d events", events);
  }
}
