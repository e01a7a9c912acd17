package dev.tidepool.benchmarks.workloads;

import dev.tidepool.Pond;
import dev.tidepool.benchmarks.factory.Batches;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.factory.Tally;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Check;
import dev.tidepool.benchmarks.harness.Child;
import dev.tidepool.benchmarks.harness.Peer;
import dev.tidepool.benchmarks.harness.Result;
import dev.tidepool.benchmarks.harness.Stopwatch;
import dev.tidepool.benchmarks.harness.Target;
import dev.tidepool.benchmarks.harness.Workload;
import dev.tidepool.benchmarks.peers.Nats;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A new process takes in all that another holds. */
public final class CatchUp implements Workload {
  /** Also in a quick run: with fewer, a new JVM would spend most of the time compiling. */
  private static final int EVENTS = 1_000_000;

  @Override
  public String name() {
    return "catch-up";
  }

  @Override
  public List<Result> run(Bench bench) throws Exception {
    List<Machined> events = new Factory().events(EVENTS);
    Tally expected = Tally.of(events);
    try (Hub hub = Hub.open(bench);
        Nats source = Nats.isInstalled(bench) ? Nats.source(bench.newFolder()) : null) {
      Batches.publish(hub.pond(), events);
      // NATS is compiled ahead of time, and as quick with fewer.
      int mirrored = bench.size(EVENTS, 300_000);
      if (source != null) source.publishInBatches(events.subList(0, mirrored));
      return bench.raceCold(
          String.format(Locale.ROOT, "%,d events", EVENTS),
          Result.Unit.EVENTS_PER_SECOND,
          Target.times(3),
          () -> tidepool(hub, bench.newFolder(), expected),
          new Peer(
              Nats.NAME,
              Optional.ofNullable(source)
                  .map(server -> () -> nats(server, bench.newFolder(), mirrored))));
    }
  }

  private static double tidepool(Hub hub, Path folder, Tally expected) throws Exception {
    try (Child newcomer = hub.invite(Newcomer.class, folder, EVENTS)) {
      double rate = newcomer.nextAnswer(Double.class);
      Check.equal("The new node's log", newcomer.nextAnswer(Tally.class), expected);
      return rate;
    }
  }

  private static double nats(Nats source, Path folder, int events) throws Exception {
    try (Nats leaf = source.leaf(folder)) {
      double rate =
          Stopwatch.perSecond(
              events,
              () -> {
                leaf.mirror();
                Check.until("the mirror to fill", () -> leaf.storedEvents() >= events);
              });
      Check.equal("The length of NATS's mirror", leaf.storedEvents(), (long) events);
      return rate;
    }
  }

  static void awaitEvents(Pond pond, long events) throws Exception {
    Check.until("all events", () -> pond.offsets().eventCount() >= events);
  }

  /** The new node's process. It answers with its rate, and then with the fold of its log. */
  static final class Newcomer {
    private Newcomer() {}

    public static void main(String[] args) throws Exception {
      int events = Hub.eventsIn(args);
      try (Pond pond = Hub.joinFrom(args)) {
        Child.answer(Stopwatch.perSecond(events, () -> awaitEvents(pond, events)));
        Child.answer(Tally.readFrom(pond));
      }
    }
  }
}
