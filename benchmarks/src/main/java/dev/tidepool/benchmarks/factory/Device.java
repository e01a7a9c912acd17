package dev.tidepool.benchmarks.factory;

import dev.tidepool.Metadata;
import dev.tidepool.Pond;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.harness.Check;
import dev.tidepool.runtime.codec.Payloads;
import dev.tidepool.runtime.log.StoredEvent;
import dev.tidepool.runtime.pond.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;

/** Another node's stream, whose events can be placed anywhere in a history. */
public final class Device {
  private static final long START_MICROS = 1_700_000_000_000_000L;

  private final String stream;
  private long offset;

  public Device(int number) {
    stream = String.format(Locale.ROOT, "%043d-1", number);
  }

  /** Writes events 2 ticks apart, so that another device's can fall between them. */
  public List<StoredEvent> write(long firstTick, List<Machined> events) {
    var written = new ArrayList<StoredEvent>(events.size());
    for (Machined event : events) {
      long micros = START_MICROS + firstTick + 2L * written.size();
      var meta =
          new Metadata(
              micros,
              stream,
              offset++,
              micros,
              "dev.tidepool.app",
              event.tagged().tags().names(),
              null);
      written.add(new StoredEvent(meta, Payloads.encode(event), true));
    }
    return written;
  }

  /** Hands events to a pond the way replication does, and waits until they are stored. */
  public static void deliver(List<StoredEvent> events, Pond pond)
      throws InterruptedException, ExecutionException {
    Check.await(
        "received events to be stored",
        ((Node) pond).writer().receive(events).thenApply(stored -> true));
  }
}
