package dev.tidepool.runtime.twins;

import dev.tidepool.runtime.host.Host;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A pond's awake twins that nobody follows. Each sleeps when a whole round passes in which it was
 * not asked, or at once when memory is short. There are no rounds while there are no idlers.
 */
public final class Idlers {
  private final Host host;
  private final Duration interval;
  private List<LiveTwin<?, ?>> twins = new ArrayList<>();
  private final AtomicBoolean roundDue = new AtomicBoolean();

  public Idlers(Host host, Duration interval) {
    this.host = host;
    this.interval = interval;
  }

  void add(LiveTwin<?, ?> twin) {
    if (!twin.clients().enlistAsIdler()) return;
    synchronized (this) {
      twins.add(twin);
    }
    if (roundDue.get() || !roundDue.compareAndSet(false, true)) return;
    host.schedule(
        interval,
        () -> {
          roundDue.set(false);
          sweep(false);
        });
  }

  void makeRoom() {
    if (host.isShortOfMemory()) sweep(true);
  }

  private void sweep(boolean evenIfUsed) {
    List<LiveTwin<?, ?>> due;
    synchronized (this) {
      due = twins;
      twins = new ArrayList<>();
    }
    while (!due.isEmpty()) {
      // Taken out, so that each one's memory is free as soon as it sleeps.
      LiveTwin<?, ?> twin = due.remove(due.size() - 1);
      twin.clients().delistAsIdler();
      if (!twin.sleepIfIdle(evenIfUsed)) add(twin);
    }
  }
}
