package dev.tidepool.benchmarks.workloads;

import dev.tidepool.Pond;
import dev.tidepool.Twins;
import dev.tidepool.benchmarks.factory.Batches;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.factory.Tally;
import dev.tidepool.benchmarks.factory.TallyFish;
import dev.tidepool.benchmarks.factory.Watch;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Check;
import dev.tidepool.benchmarks.harness.Peer;
import dev.tidepool.benchmarks.harness.Result;
import dev.tidepool.benchmarks.harness.Stopwatch;
import dev.tidepool.benchmarks.harness.Target;
import dev.tidepool.benchmarks.harness.Workload;
import dev.tidepool.benchmarks.peers.AkkaJournal;
import dev.tidepool.runtime.Tidepool;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** Folds a long history from a store that has just been opened, with no snapshot. */
public final class Wake implements Workload {
  @Override
  public String name() {
    return "wake";
  }

  @Override
  public List<Result> run(Bench bench) throws Exception {
    List<Machined> events = new Factory().events(500_000);
    Tally expected = Tally.of(events);
    Path log = bench.newFolder();
    try (Pond pond = Tidepool.open(log)) {
      Batches.publish(pond, events);
    }
    Path levelDb = bench.newFolder();
    try (AkkaJournal journal = AkkaJournal.open(levelDb)) {
      journal.spawn("factory", new Watch()).persistInBatches(events);
    }
    return bench.race(
        String.format(Locale.ROOT, "%,d events", events.size()),
        Target.times(5),
        () -> tidepool(log, expected),
        new Peer(AkkaJournal.NAME, () -> akka(levelDb, expected)));
  }

  private static double tidepool(Path folder, Tally expected) throws Exception {
    try (Pond pond = Tidepool.open(folder)) {
      TallyFish fish = TallyFish.ofWholeFactory();
      Twins<Tally> twins = pond.register(fish);
      // A twin with a new id finds no snapshot of an earlier round.
      String id = UUID.randomUUID().toString();
      double rate =
          Stopwatch.perSecond(expected.events(), () -> Watch.on(twins.spawn(id)).await(expected));
      Check.equal("The number of reducer calls", fish.takeCalls(), expected.events());
      return rate;
    }
  }

  private static double akka(Path folder, Tally expected) throws Exception {
    try (AkkaJournal journal = AkkaJournal.open(folder)) {
      var watch = new Watch();
      return Stopwatch.perSecond(
          expected.events(),
          () -> {
            journal.spawn("factory", watch);
            watch.await(expected);
          });
    }
  }
}
