package dev.tidepool.runtime.log;

import dev.tidepool.runtime.host.Clock;

/**
 * Gives out lamports: the greatest of the last one + 1, the wall clock, and the highest seen plus
 * the time since. So a cause precedes its effect, and events of cut-off nodes sort as they
 * happened.
 */
final class HybridClock {
  /** JavaScript clients count exactly only up to here. */
  private static final long MAX_LAMPORT = (1L << 53) - 1;

  /** Leaves 35 years of lamports after a wall clock that is centuries ahead. */
  private static final long MAX_WALL_MICROS = MAX_LAMPORT - (1L << 50);

  private final Clock clock;
  private long last;
  private long anchor;
  private long anchorNanos;

  HybridClock(Clock clock, long highestStored) {
    this.clock = clock;
    last = highestStored;
    anchor = highestStored;
    anchorNanos = clock.monotonicNanos();
  }

  /** Returns the first of so many consecutive lamports. */
  long take(int count, long wallMicros) {
    long first = Math.max(last + 1, advanceTo(Math.min(wallMicros, MAX_WALL_MICROS)));
    if (first > MAX_LAMPORT - count) {
      throw new IllegalStateException(
          "This swarm has used up its lamports: a clock was centuries ahead.");
    }
    last = first + count - 1;
    return first;
  }

  void witness(long lamport) {
    last = Math.max(last, lamport);
    advanceTo(lamport);
  }

  private long advanceTo(long seen) {
    long nanos = clock.monotonicNanos();
    long projected = anchor + (nanos - anchorNanos) / 1_000;
    if (seen < projected) return projected;
    anchor = seen;
    anchorNanos = nanos;
    return seen;
  }
}
