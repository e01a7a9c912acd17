package dev.tidepool.benchmarks.workloads;

import dev.tidepool.Pond;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.factory.Tally;
import dev.tidepool.benchmarks.factory.TallyFish;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Check;
import dev.tidepool.benchmarks.harness.Child;
import dev.tidepool.benchmarks.harness.Result;
import dev.tidepool.benchmarks.harness.Samples;
import dev.tidepool.benchmarks.harness.Stopwatch;
import dev.tidepool.benchmarks.harness.Target;
import dev.tidepool.benchmarks.harness.Workload;
import dev.tidepool.benchmarks.peers.Nats;
import dev.tidepool.runtime.codec.Payloads;
import dev.tidepool.runtime.store.Sqlite;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.sqlite.SQLiteConfig;

/** From a publish in this process to an observer in another, at 1,000 events a second. */
public final class Latency implements Workload {
  private static final long INTERVAL_NANOS = 1_000_000;
  private static final long WARM_UP_INTERVAL_NANOS = 150_000;
  private static final int COMMITS = 1_000;

  /** The medians over the rounds, in microseconds. */
  private record Delays(double p50, double p99) {}

  /** The warm-up's events, and then those of each round. */
  private record Plan(List<Machined> events, int perRound) {
    static Plan of(Bench bench) {
      int perRound = bench.size(3_000, 1_000);
      return new Plan(new Factory().events(Arrivals.WARM_UP + bench.rounds() * perRound), perRound);
    }
  }

  @Override
  public String name() {
    return "latency";
  }

  @Override
  public List<Result> run(Bench bench) throws Exception {
    Plan plan = Plan.of(bench);
    Delays ours = tidepool(bench, plan);
    double commit = syncedCommitMicros(bench.newFolder());
    Delays nats = Nats.isInstalled(bench) ? nats(bench, plan) : null;
    return List.of(
        Result.of("p50", Result.Unit.MICROSECONDS, ours.p50)
            .beside(Nats.NAME, nats == null ? null : nats.p50)
            .aimingAt(nats == null ? null : Target.timeAtMost(commit + nats.p50 / 2)),
        Result.of("p99", Result.Unit.MICROSECONDS, ours.p99)
            .beside(Nats.NAME, nats == null ? null : nats.p99)
            .aimingAt(Target.timeAtMost(10 * ours.p50)),
        Result.of("one synced commit, p50", Result.Unit.MICROSECONDS, commit));
  }

  private static Delays tidepool(Bench bench, Plan plan) throws Exception {
    try (Hub hub = Hub.open(bench);
        Child observer = hub.invite(TwinObserver.class, bench.newFolder(), plan.events.size())) {
      return measure(plan, event -> hub.pond().publish(event.tagged()), observer);
    }
  }

  private static Delays nats(Bench bench, Plan plan) throws Exception {
    try (Nats source = Nats.source(bench.newFolder());
        Nats leaf = source.leaf(bench.newFolder())) {
      leaf.mirror();
      try (Child observer =
          Child.java(MirrorObserver.class, leaf.address(), String.valueOf(plan.events.size()))) {
        return measure(plan, source::publish, observer);
      }
    }
  }

  private static Delays measure(
      Plan plan, Function<Machined, CompletableFuture<?>> publish, Child observer)
      throws Exception {
    long[] sent = new long[plan.events.size()];
    var stored = new CompletableFuture<?>[sent.length];
    observer.nextAnswer(String.class);
    long due = System.nanoTime();
    for (int i = 0; i < sent.length; i++) {
      if (i == Arrivals.WARM_UP) {
        // No backlog of the warm-up may reach into a round.
        observer.nextAnswer(String.class);
        due = System.nanoTime();
      }
      due += i < Arrivals.WARM_UP ? WARM_UP_INTERVAL_NANOS : INTERVAL_NANOS;
      sleepUntil(due);
      sent[i] = Arrivals.nowMicros();
      stored[i] = publish.apply(plan.events.get(i));
    }
    for (CompletableFuture<?> event : stored) Check.await("an event to be stored", event);
    Check.equal("The observed state", observer.nextAnswer(Tally.class), Tally.of(plan.events));
    return delays(plan, sent, observer.nextAnswer(long[].class));
  }

  private static Delays delays(Plan plan, long[] sent, long[] seen) {
    var p50 = new Samples();
    var p99 = new Samples();
    for (int first = Arrivals.WARM_UP; first < sent.length; first += plan.perRound) {
      var round = new Samples();
      for (int i = first; i < first + plan.perRound; i++) round.add((double) (seen[i] - sent[i]));
      p50.add(round.median());
      p99.add(round.percentile(99));
    }
    return new Delays(p50.median(), p99.median());
  }

  /**
   * A bare SQLite commit of one event, at the same pace: the least that a durable publish costs.
   */
  private static double syncedCommitMicros(Path folder) throws Exception {
    try (Connection db =
            Sqlite.connect(folder.resolve("commits.db"), SQLiteConfig.SynchronousMode.FULL);
        Statement schema = db.createStatement()) {
      schema.execute("CREATE TABLE events (payload BLOB)");
      var micros = new Samples();
      try (PreparedStatement insert = db.prepareStatement("INSERT INTO events VALUES (?)")) {
        for (Machined event : new Factory().events(COMMITS)) {
          long next = System.nanoTime() + INTERVAL_NANOS;
          insert.setBytes(1, Payloads.encode(event));
          micros.add(Stopwatch.micros(insert::executeUpdate));
          sleepUntil(next);
        }
      }
      return micros.median();
    }
  }

  private static void sleepUntil(long nanos) {
    while (nanos - System.nanoTime() > 0) LockSupport.parkNanos(nanos - System.nanoTime());
  }

  static final class TwinObserver {
    private TwinObserver() {}

    public static void main(String[] args) throws Exception {
      var arrivals = new Arrivals(Hub.eventsIn(args));
      try (Pond pond = Hub.joinFrom(args)) {
        pond.register(TallyFish.ofWholeFactory()).spawn("factory").observe(arrivals);
        arrivals.report();
      }
    }
  }

  static final class MirrorObserver {
    private MirrorObserver() {}

    public static void main(String[] args) throws Exception {
      var arrivals = new Arrivals(Integer.parseInt(args[1]));
      Nats.fold(args[0], arrivals, arrivals::report);
    }
  }
}
