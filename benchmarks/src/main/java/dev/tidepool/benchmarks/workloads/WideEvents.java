package dev.tidepool.benchmarks.workloads;

import dev.tidepool.DurableConsumer;
import dev.tidepool.NewEvent;
import dev.tidepool.Pond;
import dev.tidepool.Tags;
import dev.tidepool.benchmarks.factory.Batches;
import dev.tidepool.benchmarks.factory.Device;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.factory.Tally;
import dev.tidepool.benchmarks.factory.TallyFish;
import dev.tidepool.benchmarks.factory.Watch;
import dev.tidepool.benchmarks.harness.Check;
import dev.tidepool.benchmarks.harness.Stopwatch;
import dev.tidepool.runtime.Tidepool;
import dev.tidepool.runtime.log.StoredEvent;
import dev.tidepool.runtime.pond.Node;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The cases of {@link Wide} that vary what is stored. Each lasts until a reader has seen it all.
 */
final class WideEvents {
  private static final int PAYLOAD_BYTES = 4_096;
  private static final int EXTRA_TAGS = 17;
  private static final int CHUNKS_PER_STREAM = 10;
  private static final int CHUNK_EVENTS = 20;

  private WideEvents() {}

  private interface Writer {
    void write(Pond pond, List<Machined> events) throws Exception;
  }

  /** The result's text is random, so that it compresses no better than readings do. */
  static double largePayloads(Path folder, int count) throws Exception {
    var random = new SplittableRandom(1);
    var events = new ArrayList<Machined>();
    for (Machined event : new Factory().events(count)) {
      var noise = new byte[PAYLOAD_BYTES / 2];
      random.nextBytes(noise);
      events.add(
          new Machined(
              event.machine(),
              event.workpiece(),
              HexFormat.of().formatHex(noise),
              event.cycleMs(),
              event.spindle()));
    }
    return rate(folder, events, Batches::publish);
  }

  /** The extra tags range from 2 values to as many as there are cycle times. */
  static double manyTags(Path folder, int count) throws Exception {
    return rateOfBatches(
        folder,
        count,
        event -> {
          var tags = new ArrayList<>(event.tagged().tags().names());
          for (int i = 0; i < EXTRA_TAGS; i++) tags.add("t" + i + ":" + event.cycleMs() % (2 << i));
          return Tags.named(tags).event(event);
        });
  }

  static double keyed(Path folder, int count) throws Exception {
    var serial = new AtomicLong();
    return rateOfBatches(
        folder,
        count,
        event -> event.tagged().withKey(event.workpiece() + "/" + serial.incrementAndGet()));
  }

  static double oneByOne(Path folder, int count) throws Exception {
    return rate(
        folder,
        new Factory().events(count),
        (pond, events) -> {
          for (Machined event : events)
            Check.await("an event to be stored", pond.publish(event.tagged()));
        });
  }

  /** The streams take turns, and each one's chunk spans the time of all the others' in its turn. */
  static double manyStreams(Path folder, int streams) throws Exception {
    List<Machined> events = new Factory().events(streams * CHUNKS_PER_STREAM * CHUNK_EVENTS);
    List<Device> devices = IntStream.range(0, streams).mapToObj(Device::new).toList();
    var chunks = new ArrayList<List<StoredEvent>>();
    for (int turn = 0; turn < events.size(); turn += streams * CHUNK_EVENTS) {
      for (int stream = 0; stream < streams; stream++) {
        var chunk = new ArrayList<StoredEvent>();
        for (int i = turn + stream; chunk.size() < CHUNK_EVENTS; i += streams)
          chunk.addAll(devices.get(stream).write(i, List.of(events.get(i))));
        chunks.add(chunk);
      }
    }
    return rate(
        folder,
        events,
        (pond, all) -> Batches.writeSingly(chunks, ((Node) pond).writer()::receive));
  }

  static double consumed(Path folder, int count) throws Exception {
    List<Machined> events = new Factory().events(count);
    try (Pond pond = Tidepool.open(folder)) {
      return Consuming.rate(
          pond,
          DurableConsumer.ofSettled("settled", FactoryEvent.WORKPIECE),
          1,
          count,
          () -> Batches.publish(pond, events));
    }
  }

  private static double rateOfBatches(Path folder, int count, Function<Machined, NewEvent> tagged)
      throws Exception {
    return rate(
        folder,
        new Factory().events(count),
        (pond, events) ->
            Batches.write(events, batch -> pond.publish(batch.stream().map(tagged).toList())));
  }

  private static double rate(Path folder, List<Machined> events, Writer writer) throws Exception {
    Tally expected = Tally.of(events);
    try (Pond pond = Tidepool.open(folder)) {
      Watch watch = Watch.on(pond.register(TallyFish.ofWholeFactory()).spawn("factory"));
      return Stopwatch.perSecond(
          events.size(),
          () -> {
            writer.write(pond, events);
            watch.await(expected);
          });
    }
  }
}
