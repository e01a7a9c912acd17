package dev.tidepool.runtime.twins;

import dev.tidepool.Metadata;
import dev.tidepool.runtime.folding.Pulse;
import dev.tidepool.runtime.host.Host;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Notices a call into a user's code that does not return. It counts its own rounds and not the
 * time, so a paused process accuses nobody, and it makes no rounds while no twin is at work.
 */
public final class Watchdog {
  private static final int ROUNDS = 4;

  private final Host host;
  private final Duration interval;
  private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean armed = new AtomicBoolean();

  public Watchdog(Host host, Duration timeout) {
    this.host = host;
    interval = timeout.dividedBy(ROUNDS);
  }

  interface Watched {
    /** Called from another thread, while the call is still under way. */
    void hung(@Nullable Metadata event);

    /** The call that hung has ended after all. */
    void returned();
  }

  /** Watches the current thread until the watch is closed. */
  Watch watch(Watched twin) {
    var watch = new Watch(twin);
    watches.add(watch);
    arm();
    return watch;
  }

  private void arm() {
    if (!armed.get() && armed.compareAndSet(false, true)) host.schedule(interval, this::makeRound);
  }

  private void makeRound() {
    armed.set(false);
    watches.forEach(Watch::inspect);
    if (!watches.isEmpty()) arm();
  }

  final class Watch implements Pulse, AutoCloseable {
    private final Thread thread = Thread.currentThread();
    private final Watched twin;
    // Odd while the thread is in a user's code.
    private final AtomicLong beats = new AtomicLong();
    private @Nullable Metadata event;
    private long beatsSeen;
    private int stillRounds;
    private volatile boolean interrupted;

    private Watch(Watched twin) {
      this.twin = twin;
    }

    @Override
    public void enter(@Nullable Metadata current) {
      event = current;
      beats.setRelease((beats.getPlain() + 1) | 1);
    }

    @Override
    public void leave() {
      beats.setRelease((beats.getPlain() | 1) + 1);
      if (interrupted) forgetInterrupt();
    }

    @Override
    public void close() {
      watches.remove(this);
      leave();
      forgetInterrupt();
    }

    private synchronized void inspect() {
      long now = beats.getAcquire();
      stillRounds = now == beatsSeen && now % 2 == 1 ? stillRounds + 1 : 0;
      beatsSeen = now;
      if (stillRounds != ROUNDS) return;
      twin.hung(event);
      interrupted = true;
      thread.interrupt();
    }

    private synchronized void forgetInterrupt() {
      if (!interrupted) return;
      interrupted = false;
      Thread.interrupted();
      twin.returned();
    }
  }
}
