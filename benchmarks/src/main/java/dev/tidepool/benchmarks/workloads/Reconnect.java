package dev.tidepool.benchmarks.workloads;

import dev.tidepool.Metadata;
import dev.tidepool.Pond;
import dev.tidepool.Twin;
import dev.tidepool.benchmarks.factory.Batches;
import dev.tidepool.benchmarks.factory.Device;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.factory.Tally;
import dev.tidepool.benchmarks.factory.TallyFish;
import dev.tidepool.benchmarks.factory.Watch;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Check;
import dev.tidepool.benchmarks.harness.Result;
import dev.tidepool.benchmarks.harness.Round;
import dev.tidepool.benchmarks.harness.Samples;
import dev.tidepool.benchmarks.harness.Target;
import dev.tidepool.benchmarks.harness.Work;
import dev.tidepool.benchmarks.harness.Workload;
import dev.tidepool.runtime.Tidepool;
import dev.tidepool.runtime.log.StoredEvent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Ten devices that worked while cut off return to a node whose twin is observed. */
public final class Reconnect implements Workload {
  private static final int DEVICES = 10;
  private static final int CHUNKS = 10;
  private static final int CHUNK_EVENTS = Factory.BATCH_EVENTS;

  /** Events from before the cut, which no replay should go far into. */
  private static final int EARLIER_EVENTS = 100_000;

  @Override
  public String name() {
    return "reconnect";
  }

  @Override
  public List<Result> run(Bench bench) throws Exception {
    return List.of(
        worst("chunk by chunk", bench, () -> chunkByChunk(bench)),
        worst("10 nodes over UDP", bench, () -> overTheNetwork(bench)));
  }

  private static Result worst(String variant, Bench bench, Round round) throws Exception {
    var calls = new Samples();
    for (int i = 0; i < bench.size(5, 1); i++) calls.add(round.run());
    return Result.of(variant + ", worst", Result.Unit.CALLS_PER_EVENT, calls.max())
        .aimingAt(Target.countAtMost(3));
  }

  /** One device after the other, and each chunk stored before the next comes. */
  private static double chunkByChunk(Bench bench) throws Exception {
    try (Pond pond = Tidepool.open(bench.newFolder())) {
      var outage = new Outage(pond);
      long cut = 2L * EARLIER_EVENTS;
      var online = new Device(DEVICES);
      Device.deliver(online.write(0, outage.earlier), pond);
      var late = new ArrayList<List<StoredEvent>>();
      for (int number = 0; number <= DEVICES; number++) {
        Device device = number == DEVICES ? online : new Device(number);
        for (int i = 0; i < CHUNKS; i++) {
          List<Machined> events = outage.factory.events(CHUNK_EVENTS);
          List<StoredEvent> chunk = device.write(cut + 2L * i * CHUNK_EVENTS, events);
          outage.note(chunk.stream().map(StoredEvent::meta).toList(), events);
          if (number == DEVICES) Device.deliver(chunk, pond);
          else late.add(chunk);
        }
      }
      return outage.callsPerEvent(
          () -> {
            for (List<StoredEvent> chunk : late) Device.deliver(chunk, pond);
          });
    }
  }

  /** Real ponds, which are opened again with the hub as their peer. */
  private static double overTheNetwork(Bench bench) throws Exception {
    var folders = new ArrayList<Path>();
    var devices = new ArrayList<Pond>();
    try (Hub hub = Hub.open(bench)) {
      var outage = new Outage(hub.pond());
      Batches.publish(hub.pond(), outage.earlier);
      for (int i = 0; i < DEVICES; i++) {
        folders.add(bench.newFolder());
        devices.add(Tidepool.open(folders.get(i)));
      }
      for (int i = 0; i < CHUNKS; i++) {
        for (Pond device : devices) outage.publishChunk(device);
        outage.publishChunk(hub.pond());
      }
      devices.forEach(Pond::close);
      return outage.callsPerEvent(
          () -> {
            for (Path folder : folders) devices.add(hub.invitation().join(folder));
          });
    } finally {
      devices.forEach(Pond::close);
    }
  }

  /** What all nodes wrote while they were apart, and the twin that will have to take it in. */
  private static final class Outage {
    final Factory factory = new Factory();
    final List<Machined> earlier = factory.events(EARLIER_EVENTS);

    private final SortedMap<String, Machined> byEventId = new TreeMap<>();
    private final TallyFish fish = TallyFish.ofWholeFactory();
    private final Twin<Tally> twin;
    private final Watch watch;

    Outage(Pond pond) {
      twin = pond.register(fish).spawn("factory");
      watch = Watch.on(twin);
    }

    void publishChunk(Pond pond) throws Exception {
      List<Machined> events = factory.events(CHUNK_EVENTS);
      note(Check.await("a chunk to be stored", Batches.publishOne(pond, events)), events);
    }

    void note(List<Metadata> stored, List<Machined> events) {
      for (int i = 0; i < events.size(); i++) byEventId.put(stored.get(i).eventId(), events.get(i));
    }

    /** A device wrote first, so all of the outage's events lie from the earliest late one on. */
    double callsPerEvent(Work comeBack) throws Exception {
      Tally before = Check.await("the twin's state", twin.state());
      Check.equal(
          "The number of events before the return",
          before.events(),
          (long) EARLIER_EVENTS + CHUNKS * CHUNK_EVENTS);
      fish.takeCalls();
      comeBack.run();
      watch.await(Tally.of(earlier).plusAll(byEventId.values()));
      return (double) fish.takeCalls() / byEventId.size();
    }
  }
}
