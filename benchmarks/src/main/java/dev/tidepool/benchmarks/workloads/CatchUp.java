package dev.tidepool.benchmarks.workloads;

import dev.tidepool.Pond;
import dev.tidepool.benchmarks.factory.Batches;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.factory.Tally;
import dev.tidepool.benchmarks.factory.Watch;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Check;
import dev.tidepool.benchmarks.harness.Child;
import dev.tidepool.benchmarks.harness.Result;
import dev.tidepool.benchmarks.harness.Stopwatch;
import dev.tidepool.benchmarks.harness.Target;
import dev.tidepool.benchmarks.harness.Workload;
import dev.tidepool.benchmarks.peers.Nats;
import java.util.List;
import java.util.Locale;

/** A new process takes in all that another holds. */
public final class CatchUp implements Workload {
  @Override
  public String name() {
    return "catch-up";
  }

  @Override
  public List<Result> run(Bench bench) throws Exception {
    List<Machined> events = new Factory().events(bench.size(1_000_000, 200_000));
    return bench.race(
        String.format(Locale.ROOT, "%,d events", events.size()),
        Target.times(3),
        () -> tidepool(bench, events),
        Nats.peer(bench, () -> nats(bench, events)));
  }

  private static double tidepool(Bench bench, List<Machined> events) throws Exception {
    try (Hub hub = Hub.open(bench)) {
      Batches.publish(hub.pond(), events);
      try (Child newcomer = hub.invite(Newcomer.class, bench.newFolder(), events.size())) {
        double rate = newcomer.nextAnswer(Double.class);
        Check.equal("The new node's log", newcomer.nextAnswer(Tally.class), Tally.of(events));
        return rate;
      }
    }
  }

  private static double nats(Bench bench, List<Machined> events) throws Exception {
    try (Nats source = Nats.source(bench.newFolder())) {
      source.publishInBatches(events);
      try (Nats leaf = source.leaf(bench.newFolder())) {
        double rate =
            Stopwatch.perSecond(
                events.size(),
                () -> {
                  leaf.mirror();
                  Check.until("the mirror to fill", () -> leaf.storedEvents() >= events.size());
                });
        var watch = new Watch();
        Nats.fold(leaf.address(), watch, () -> watch.await(Tally.of(events)));
        return rate;
      }
    }
  }

  /** Waits until a pond that has just joined holds so many events. */
  static double rateOf(Pond pond, long events) throws Exception {
    return Stopwatch.perSecond(
        events, () -> Check.until("all events", () -> pond.offsets().eventCount() >= events));
  }

  /** The new node's process. It answers with its rate, and then with the fold of its log. */
  static final class Newcomer {
    private Newcomer() {}

    public static void main(String[] args) throws Exception {
      int events = Hub.eventsIn(args);
      try (Pond pond = Hub.joinFrom(args)) {
        Child.answer(rateOf(pond, events));
        Child.answer(Tally.readFrom(pond));
      }
    }
  }
}
