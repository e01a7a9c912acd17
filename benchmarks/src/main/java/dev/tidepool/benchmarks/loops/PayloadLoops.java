package dev.tidepool.benchmarks.loops;

import dev.tidepool.benchmarks.factory.Device;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.runtime.codec.Decoder;
import dev.tidepool.runtime.codec.Payloads;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Between a user's record and its CBOR. */
@State(Scope.Thread)
public class PayloadLoops {
  private static final int EVENTS = 1_000;

  private final List<Machined> events = new Factory().events(EVENTS);
  private final List<StoredEvent> stored = new Device(0).write(0, events);
  private final Decoder<FactoryEvent> decoder = Decoder.of(FactoryEvent.WORKPIECE, meta -> true);

  @Benchmark
  @OperationsPerInvocation(EVENTS)
  public void encode(Blackhole sink) {
    for (Machined event : events) sink.consume(Payloads.encode(event));
  }

  @Benchmark
  @OperationsPerInvocation(EVENTS)
  public void decode(Blackhole sink) throws Decoder.Unreadable {
    for (StoredEvent event : stored) sink.consume(decoder.decode(event));
  }
}
