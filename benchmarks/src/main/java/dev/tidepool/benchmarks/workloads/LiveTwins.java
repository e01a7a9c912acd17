package dev.tidepool.benchmarks.workloads;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Pond;
import dev.tidepool.Twins;
import dev.tidepool.benchmarks.factory.Batches;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.factory.Tally;
import dev.tidepool.benchmarks.factory.TallyFish;
import dev.tidepool.benchmarks.factory.Watch;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Peer;
import dev.tidepool.benchmarks.harness.Result;
import dev.tidepool.benchmarks.harness.Samples;
import dev.tidepool.benchmarks.harness.Stopwatch;
import dev.tidepool.benchmarks.harness.Target;
import dev.tidepool.benchmarks.harness.Workload;
import dev.tidepool.benchmarks.peers.ActyxPond;
import dev.tidepool.benchmarks.peers.AkkaJournal;
import dev.tidepool.runtime.Tidepool;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Publishes events one by one, without waiting, until each workpiece's twin has shown them all. */
public final class LiveTwins implements Workload {
  /** Pond's rate falls as its fish grow in number: a round with 10,000 would take minutes. */
  private static final int POND_FISH = 1_000;

  @Override
  public String name() {
    return "twins";
  }

  @Override
  public List<Result> run(Bench bench) throws Exception {
    int count = 10_000;
    // Akka syncs for each event, so its rate is the same for the first few as for all.
    List<Machined> events = new Factory().events(bench.size(40_000, 10_000));
    List<Result> few;
    try (ActyxPond pond = ActyxPond.with(new Factory().finish(POND_FISH), bench)) {
      few =
          bench.race(
              variant(count),
              Target.times(25),
              () -> tidepool(bench.newFolder(), count, 1),
              new Peer(AkkaJournal.NAME, () -> akka(bench.newFolder(), count, events)),
              new Peer(ActyxPond.NAME + ", " + variant(POND_FISH), pond.fanOut()));
    }
    int twins = bench.size(1_000_000, 90_000);
    Result many =
        Result.of(
                variant(twins),
                Result.Unit.EVENTS_PER_SECOND,
                tidepool(bench.newFolder(), twins, bench.rounds()))
            .beside("Tidepool, " + variant(count), few.get(0).tidepool())
            .aimingAt(Target.times(0.5));
    return Stream.concat(few.stream(), Stream.of(many)).toList();
  }

  private static String variant(int twins) {
    return String.format(Locale.ROOT, "%,d twins", twins);
  }

  /** All twins are live throughout, and each round finishes its share of the workpieces. */
  private static double tidepool(Path folder, int count, int rounds) throws Exception {
    try (Pond pond = Tidepool.open(folder)) {
      Twins<Tally> twins = pond.register(TallyFish.perWorkpiece());
      Map<String, Watch> watches = start(count, (id, watch) -> twins.spawn(id).observe(watch));
      var factory = new Factory();
      var rates = new Samples();
      for (int i = 0; i < rounds; i++)
        rates.add(
            rate(factory.finish(count / rounds), watches, event -> pond.publish(event.tagged())));
      return rates.median();
    }
  }

  private static double akka(Path folder, int count, List<Machined> events) throws Exception {
    try (AkkaJournal journal = AkkaJournal.open(folder)) {
      var entities = new HashMap<String, AkkaJournal.Entity<Tally, Machined>>();
      Map<String, Watch> watches =
          start(count, (id, watch) -> entities.put(id, journal.spawn(id, watch)));
      return rate(
          events,
          watches,
          event -> requireNonNull(entities.get(event.workpiece())).persist(List.of(event)));
    }
  }

  private static Map<String, Watch> start(int count, BiConsumer<String, Watch> spawn)
      throws Exception {
    var watches = new LinkedHashMap<String, Watch>();
    for (int i = 0; i < count; i++) watches.put(Factory.workpiece(i), new Watch());
    watches.forEach(spawn);
    for (Watch watch : watches.values()) watch.await(Tally.EMPTY);
    return watches;
  }

  private static double rate(
      List<Machined> events,
      Map<String, Watch> watches,
      Function<Machined, CompletableFuture<?>> publish)
      throws Exception {
    var expected = new LinkedHashMap<Watch, Tally>();
    Tally.byWorkpiece(events)
        .forEach((id, tally) -> expected.put(requireNonNull(watches.get(id)), tally));
    return Stopwatch.perSecond(
        events.size(),
        () -> {
          Batches.writeSingly(events, publish);
          for (Map.Entry<Watch, Tally> twin : expected.entrySet())
            twin.getKey().await(twin.getValue());
        });
  }
}
