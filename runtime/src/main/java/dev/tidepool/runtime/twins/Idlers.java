package dev.tidepool.runtime.twins;

import dev.tidepool.runtime.host.Host;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A pond's awake twins that nobody follows. Each sleeps when a whole round passes in which it was
 * not asked, or at once when memory is short. There are no rounds while there are no idlers.
 */
public final class Idlers {
  private final Host host;
  private final Duration interval;
  private final BlockingQueue<LiveTwin<?, ?>> twins = new LinkedBlockingQueue<>();
  private final AtomicBoolean roundDue = new AtomicBoolean();

  public Idlers(Host host, Duration interval) {
    this.host = host;
    this.interval = interval;
  }

  void add(LiveTwin<?, ?> twin) {
    if (!twin.clients().enlistAsIdler()) return;
    twins.add(twin);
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
    for (int left = twins.size(); left > 0; left--) {
      LiveTwin<?, ?> twin = twins.poll();
      if (twin == null) return;
      twin.clients().delistAsIdler();
      if (!twin.sleepIfIdle(evenIfUsed)) add(twin);
    }
  }
}
