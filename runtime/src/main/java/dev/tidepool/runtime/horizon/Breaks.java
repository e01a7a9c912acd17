package dev.tidepool.runtime.horizon;

import dev.tidepool.Horizon;
import dev.tidepool.HorizonBreak;
import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.runtime.host.Problems;
import dev.tidepool.runtime.log.Commit;
import dev.tidepool.runtime.log.Identity;
import dev.tidepool.runtime.log.LogWriter;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Notices events that arrive below the horizon. */
public final class Breaks implements LogWriter.Listener {
  private final Settled settled;
  private final Problems problems;
  private final List<Consumer<HorizonBreak>> listeners = new CopyOnWriteArrayList<>();
  private final AtomicLong count = new AtomicLong();
  private volatile Optional<HorizonBreak> last = Optional.empty();

  public Breaks(Settled settled, Problems problems) {
    this.settled = settled;
    this.problems = problems;
  }

  @Override
  public void committed(long firstPosition, Commit events) {
    Horizon horizon = settled.horizon();
    if (events.lowest(Order.LOG) >= horizon.lamport()
        && events.lowest(Order.TIME) >= horizon.timeMicros()) return;
    Metadata first = null;
    long below = 0;
    for (StoredEvent event : events) {
      Metadata meta = event.meta();
      if (!horizon.covers(meta, Order.LOG) && !horizon.covers(meta, Order.TIME)) continue;
      if (below++ == 0) first = meta;
    }
    if (first == null) return;
    var found = new HorizonBreak(first, below, horizon);
    last = Optional.of(found);
    count.addAndGet(below);
    problems.accept(
        "Events of node %s arrived below the horizon, so a settled state may have changed. They come from before it joined, from a clone, a restored or a retired node, or from an import."
            .formatted(Enrolment.shortId(Identity.authorOf(first.stream()))));
    listeners.forEach(listener -> listener.accept(found));
  }

  /** The listener holds up the log's writer, and must be short. */
  public void listen(Consumer<HorizonBreak> listener) {
    listeners.add(listener);
  }

  public void forget(Consumer<HorizonBreak> listener) {
    listeners.remove(listener);
  }

  public long count() {
    return count.get();
  }

  public Optional<HorizonBreak> last() {
    return last;
  }
}
