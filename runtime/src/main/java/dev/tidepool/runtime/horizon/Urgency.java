package dev.tidepool.runtime.horizon;

import dev.tidepool.Horizon;
import dev.tidepool.runtime.host.Clock;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;

/**
 * When a node's next promise is due: promptly for new events, ever more slowly for a time that it
 * cannot promise yet, and otherwise never.
 */
final class Urgency {
  static final long NEVER = Long.MAX_VALUE;

  /** Each promise costs a sync, and a few bytes on every link of the swarm. */
  private static final long MIN_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** A larger swarm promises less often, so that what each node hears in a second stays bounded. */
  private static final int MEMBERS_AT_FULL_PACE = 16;

  private final Clock clock;
  private final IntSupplier members;
  private long wantedMicros = Long.MIN_VALUE;
  private long overdueMicros = Long.MIN_VALUE;
  private long lastNanos;
  private long gapNanos = MIN_GAP_NANOS;
  private long dueNanos = NEVER;

  Urgency(Clock clock, IntSupplier members) {
    this.members = members;
    this.clock = clock;
    lastNanos = clock.monotonicNanos() - MIN_GAP_NANOS;
  }

  long dueNanos() {
    return dueNanos;
  }

  /** The latest wanted time that had come when it was wanted. Who has not promised it is late. */
  long overdueMicros() {
    return overdueMicros;
  }

  /** There is something new to say. */
  void raise() {
    gapNanos = Math.max(MIN_GAP_NANOS, MIN_GAP_NANOS * members.getAsInt() / MEMBERS_AT_FULL_PACE);
    dueNanos = Math.min(dueNanos, lastNanos + gapNanos);
  }

  /** Something waits for the horizon to reach this time. */
  void want(long micros) {
    wantedMicros = Math.max(wantedMicros, micros);
    overdueMicros = Math.max(overdueMicros, Math.min(micros, clock.wallMicros()));
  }

  boolean wantsMoreThan(Horizon floor) {
    return wantedMicros > floor.timeMicros();
  }

  void promised(Horizon floor) {
    lastNanos = clock.monotonicNanos();
    dueNanos = NEVER;
    if (!wantsMoreThan(floor)) return;
    long aheadNanos = TimeUnit.MICROSECONDS.toNanos(wantedMicros - clock.wallMicros());
    dueNanos =
        lastNanos
            + (aheadNanos > 0 ? Math.min(gapNanos, Math.max(aheadNanos, MIN_GAP_NANOS)) : gapNanos);
    gapNanos = Math.min(2 * gapNanos, TimeUnit.DAYS.toNanos(1));
  }
}
