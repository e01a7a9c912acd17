package dev.tidepool.runtime.horizon;

import java.util.concurrent.TimeUnit;

/**
 * How far a node may promise. A promise of time cannot be taken back, and later timestamps must
 * keep to it, so it runs no faster than the monotonic clock unless a peer confirms it.
 */
final class SafeTime {
  /**
   * A node that is alone has nobody to ask. It believes a jump of its clock that lasts this long.
   */
  private static final long PROBATION_NANOS = TimeUnit.MINUTES.toNanos(10);

  private final SwarmClock clock;
  private long anchorMicros;
  private long anchorNanos;
  private long doubtedSinceNanos = Long.MAX_VALUE;

  SafeTime(SwarmClock clock, long startMicros) {
    this.clock = clock;
    anchorMicros = startMicros;
    anchorNanos = clock.monotonicNanos();
  }

  long micros(boolean alone) {
    long nanos = clock.monotonicNanos();
    long wall = clock.wallMicros();
    long projected =
        anchorMicros == Long.MIN_VALUE
            ? anchorMicros
            : anchorMicros + (nanos - anchorNanos) / 1_000;
    if (!alone) doubtedSinceNanos = Long.MAX_VALUE;
    long confirmed =
        Math.min(wall, alone ? believed(wall, projected, nanos) : clock.confirmedMicros());
    if (confirmed <= projected) return Math.min(wall, projected);
    anchorMicros = confirmed;
    anchorNanos = nanos;
    return confirmed;
  }

  private long believed(long wall, long projected, long nanos) {
    if (wall > projected + SwarmClock.TOLERANCE_MICROS) {
      doubtedSinceNanos = Math.min(doubtedSinceNanos, nanos);
      if (nanos - doubtedSinceNanos < PROBATION_NANOS) return projected;
    }
    doubtedSinceNanos = Long.MAX_VALUE;
    return wall;
  }
}
