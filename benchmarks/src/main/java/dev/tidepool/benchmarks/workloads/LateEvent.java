package dev.tidepool.benchmarks.workloads;

import dev.tidepool.Pond;
import dev.tidepool.benchmarks.factory.Device;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.factory.Tally;
import dev.tidepool.benchmarks.factory.TallyFish;
import dev.tidepool.benchmarks.factory.Watch;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Result;
import dev.tidepool.benchmarks.harness.Round;
import dev.tidepool.benchmarks.harness.Samples;
import dev.tidepool.benchmarks.harness.Stopwatch;
import dev.tidepool.benchmarks.harness.Target;
import dev.tidepool.benchmarks.harness.Workload;
import dev.tidepool.benchmarks.peers.ActyxPond;
import dev.tidepool.runtime.Tidepool;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands an observed twin one event that belongs some way back in a long history. */
public final class LateEvent implements Workload {
  private static final int WARM_UP_TRIALS = 100;
  private static final int TRIALS = 200;

  /** Pond only gets the shorter history, on which it is the quicker. */
  private static final int SHORT = 100_000;

  @Override
  public String name() {
    return "late-event";
  }

  @Override
  public List<Result> run(Bench bench) throws Exception {
    var results = new ArrayList<Result>();
    try (ActyxPond peer = ActyxPond.with(new Factory().events(SHORT), bench)) {
      for (int depth : List.of(10, 1_000)) {
        Optional<Round> round = peer.lateEvent(depth);
        Double peerMicros = round.isPresent() ? bench.median(round.get()) : null;
        for (int length : List.of(SHORT, 10 * SHORT)) {
          try (Pond pond = Tidepool.open(bench.newFolder())) {
            results.addAll(measure(new History(pond, depth), length, depth, peerMicros));
          }
        }
      }
    }
    return results;
  }

  private static List<Result> measure(
      History history, int length, int depth, @Nullable Double peerMicros) throws Exception {
    history.grow(length);
    for (int i = 0; i < WARM_UP_TRIALS; i++) history.takeLateEvent();
    var calls = new Samples();
    var micros = new Samples();
    for (int i = 0; i < TRIALS; i++) {
      Cost cost = history.takeLateEvent();
      calls.add((double) cost.calls());
      micros.add(cost.micros());
    }
    String variant = String.format(Locale.ROOT, "%,d deep in %,d", depth, length);
    return List.of(
        Result.of(variant + ", worst", Result.Unit.CALLS, calls.max())
            .aimingAt(Target.countAtMost(1.5 * depth + 64)),
        Result.of(variant, Result.Unit.MICROSECONDS, micros.median())
            .beside(String.format(Locale.ROOT, "%s, in %,d", ActyxPond.NAME, SHORT), peerMicros)
            .aimingAt(Target.times(100)));
  }

  private record Cost(long calls, double micros) {}

  /** An observed twin, and beside it the plain fold of its history. */
  private static final class History {
    /**
     * With the late event an odd step, so that trials fall all over the gaps between checkpoints.
     */
    private static final int STRIDE = 8;

    private final Factory factory = new Factory();
    private final Device online = new Device(0);
    private final Device returning = new Device(1);
    private final TallyFish fish = TallyFish.ofWholeFactory();
    private final Pond pond;
    private final Watch watch;
    private final int depth;

    /** The newest events, which the next late one goes before. */
    private final Deque<Machined> recent = new ArrayDeque<>();

    private Tally older = Tally.EMPTY;
    private long tick;

    History(Pond pond, int depth) {
      this.pond = pond;
      this.depth = depth;
      watch = Watch.on(pond.register(fish).spawn("factory"));
    }

    void grow(int count) throws Exception {
      for (List<Machined> batch : Factory.inBatches(factory.events(count))) {
        Device.deliver(online.write(tick, batch), pond);
        tick += 2L * batch.size();
        recent.addAll(batch);
        while (recent.size() > depth) older = older.plus(recent.remove());
      }
      watch.await(older.plusAll(recent));
    }

    Cost takeLateEvent() throws Exception {
      grow(STRIDE);
      List<Machined> event = factory.events(1);
      List<StoredEvent> late = returning.write(tick - 2L * depth - 1, event);
      older = older.plusAll(event);
      Tally expected = older.plusAll(recent);
      fish.takeCalls();
      double micros =
          Stopwatch.micros(
              () -> {
                Device.deliver(late, pond);
                watch.await(expected);
              });
      return new Cost(fish.takeCalls(), micros);
    }
  }
}
