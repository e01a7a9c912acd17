package dev.tidepool.benchmarks.workloads;

import dev.tidepool.Pond;
import dev.tidepool.Twins;
import dev.tidepool.benchmarks.factory.Batches;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent;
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
import dev.tidepool.benchmarks.peers.ActyxPond;
import dev.tidepool.benchmarks.peers.AkkaJournal;
import dev.tidepool.runtime.Tidepool;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Folds a long history from a store that has just been opened, with no snapshot. */
public final class Wake implements Workload {
  private static final String MACHINE = "m7";
  private static final int EVENTS = 500_000;
  private static final int JOURNAL_CHUNK = 10_000;

  private final String name;
  private final Target target;
  private final int quickEvents;
  private final String tag;
  private final Function<Machined, String> entityOf;

  private Wake(
      String name,
      Target target,
      int quickEvents,
      String tag,
      Function<Machined, String> entityOf) {
    this.name = name;
    this.target = target;
    this.quickEvents = quickEvents;
    this.tag = tag;
    this.entityOf = entityOf;
  }

  /** The twin selects the whole log. */
  public static Wake dense() {
    String all = FactoryEvent.WORKPIECE.name();
    return new Wake("wake", Target.times(5), 200_000, all, event -> all);
  }

  /** The twin is one machine of 50. */
  public static Wake sparse() {
    return new Wake(
        "wake-sparse", Target.times(2), EVENTS, tagOf(MACHINE), event -> tagOf(event.machine()));
  }

  private static String tagOf(String machine) {
    return FactoryEvent.MACHINE.id(machine).name();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<Result> run(Bench bench) throws Exception {
    List<Machined> events = new Factory().events(bench.size(EVENTS, quickEvents));
    Tally expected =
        Tally.of(events.stream().filter(event -> entityOf.apply(event).equals(tag)).toList());
    Path log = bench.newFolder();
    try (Pond pond = Tidepool.open(log)) {
      Batches.publish(pond, events);
    }
    Path levelDb = bench.newFolder();
    fillJournal(levelDb, events);
    try (ActyxPond pond = ActyxPond.with(events, bench)) {
      return bench.race(
          String.format(Locale.ROOT, "%,d of %,d events", expected.events(), events.size()),
          target,
          () -> tidepool(log, expected),
          new Peer(AkkaJournal.NAME, () -> akka(levelDb, expected)),
          new Peer(ActyxPond.NAME, pond.wake(tag)));
    }
  }

  private void fillJournal(Path folder, List<Machined> events) throws Exception {
    try (AkkaJournal journal = AkkaJournal.open(folder)) {
      var entities = new HashMap<String, AkkaJournal.Entity<Tally, Machined>>();
      for (int from = 0; from < events.size(); from += JOURNAL_CHUNK) {
        Map<String, List<Machined>> byEntity =
            events.subList(from, from + JOURNAL_CHUNK).stream()
                .collect(Collectors.groupingBy(entityOf));
        for (Map.Entry<String, List<Machined>> own : byEntity.entrySet()) {
          var entity = entities.computeIfAbsent(own.getKey(), id -> journal.spawn(id, new Watch()));
          Batches.write(own.getValue(), entity::persist);
        }
      }
    }
  }

  private double tidepool(Path folder, Tally expected) throws Exception {
    try (Pond pond = Tidepool.open(folder)) {
      TallyFish fish = TallyFish.ofTag(tag);
      Twins<Tally> twins = pond.register(fish);
      // A twin with a new id finds no snapshot of an earlier round.
      String id = UUID.randomUUID().toString();
      double rate =
          Stopwatch.perSecond(expected.events(), () -> Watch.on(twins.spawn(id)).await(expected));
      Check.equal("The number of reducer calls", fish.takeCalls(), expected.events());
      return rate;
    }
  }

  private double akka(Path folder, Tally expected) throws Exception {
    try (AkkaJournal journal = AkkaJournal.open(folder)) {
      var watch = new Watch();
      return Stopwatch.perSecond(
          expected.events(),
          () -> {
            journal.spawn(tag, watch);
            watch.await(expected);
          });
    }
  }
}
