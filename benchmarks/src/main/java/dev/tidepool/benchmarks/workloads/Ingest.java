package dev.tidepool.benchmarks.workloads;

import dev.tidepool.Pond;
import dev.tidepool.benchmarks.factory.Batches;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.factory.Tally;
import dev.tidepool.benchmarks.factory.Watch;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Check;
import dev.tidepool.benchmarks.harness.Peer;
import dev.tidepool.benchmarks.harness.Result;
import dev.tidepool.benchmarks.harness.Stopwatch;
import dev.tidepool.benchmarks.harness.Target;
import dev.tidepool.benchmarks.harness.Workload;
import dev.tidepool.benchmarks.peers.AkkaJournal;
import dev.tidepool.benchmarks.peers.Nats;
import dev.tidepool.runtime.Tidepool;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Stores events in batches of 1,000, until the last is acknowledged. */
public final class Ingest implements Workload {
  @Override
  public String name() {
    return "ingest";
  }

  @Override
  public List<Result> run(Bench bench) throws Exception {
    List<Machined> events = new Factory().events(bench.size(1_000_000, 200_000));
    return bench.race(
        String.format(Locale.ROOT, "%,d events", events.size()),
        Target.times(3),
        () -> tidepool(bench.newFolder(), events),
        new Peer(AkkaJournal.NAME, () -> akka(bench.newFolder(), events)),
        Nats.peer(bench, () -> nats(bench.newFolder(), events)));
  }

  static double tidepool(Path folder, List<Machined> events) throws Exception {
    double rate;
    try (Pond pond = Tidepool.open(folder)) {
      rate = Stopwatch.perSecond(events.size(), () -> Batches.publish(pond, events));
    }
    try (Pond reopened = Tidepool.open(folder)) {
      Check.equal("Tidepool's log", Tally.readFrom(reopened), Tally.of(events));
    }
    return rate;
  }

  private static double akka(Path folder, List<Machined> events) throws Exception {
    try (AkkaJournal journal = AkkaJournal.open(folder)) {
      var watch = new Watch();
      AkkaJournal.Entity<Tally, Machined> entity = journal.spawn("factory", watch);
      watch.await(Tally.EMPTY);
      double rate =
          Stopwatch.perSecond(events.size(), () -> Batches.write(events, entity::persist));
      watch.await(Tally.of(events));
      return rate;
    }
  }

  static double nats(Path folder, List<Machined> events) throws Exception {
    try (Nats server = Nats.source(folder)) {
      double rate = Stopwatch.perSecond(events.size(), () -> server.publishInBatches(events));
      Check.equal("The length of NATS's stream", server.storedEvents(), (long) events.size());
      return rate;
    }
  }
}
