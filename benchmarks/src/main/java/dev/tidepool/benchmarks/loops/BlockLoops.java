package dev.tidepool.benchmarks.loops;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Selection;
import dev.tidepool.benchmarks.factory.Device;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent;
import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.log.EventBlock;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.LogView;
import dev.tidepool.runtime.log.LogWriter;
import dev.tidepool.runtime.log.StoredEvent;
import dev.tidepool.runtime.store.MemoryBlockStore;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Into and out of the log's blocks. */
@State(Scope.Thread)
public class BlockLoops {
  private static final int EVENTS = 5_000;
  private static final int WORKPIECES = 500;

  private final List<StoredEvent> events = new Device(0).write(0, new Factory().events(EVENTS));
  private final List<byte[]> blocks =
      EventBlock.pack(events).stream().map(EventBlock::bytes).toList();
  private final List<Selection> workpieces =
      IntStream.range(0, WORKPIECES)
          .<Selection>mapToObj(
              i -> new Selection.Tagged(FactoryEvent.WORKPIECE.id(Factory.workpiece(i)).name()))
          .toList();
  private final LogView sealed = sealed(events);

  /** With a tail of one block's size, so that nearly all is in segments. */
  private static LogView sealed(List<StoredEvent> events) {
    EventLog log = EventLog.open(new MemoryBlockStore(), new Random(1), EventBlock.WEIGHT);
    new LogWriter(log, Clock.SYSTEM, Runnable::run).receive(events).join();
    return log.view();
  }

  @Benchmark
  @OperationsPerInvocation(EVENTS)
  public List<EventBlock> pack() {
    return EventBlock.pack(events);
  }

  @Benchmark
  @OperationsPerInvocation(EVENTS)
  public void readAll(Blackhole sink) {
    for (byte[] block : blocks) sink.consume(EventBlock.decode(block).events());
  }

  /** A workpiece's first event, by way of the index and a cached block. */
  @Benchmark
  @OperationsPerInvocation(WORKPIECES)
  public void readOne(Blackhole sink) {
    for (Selection workpiece : workpieces)
      sink.consume(requireNonNull(sealed.arrivals(workpiece, 0).next()));
  }
}
