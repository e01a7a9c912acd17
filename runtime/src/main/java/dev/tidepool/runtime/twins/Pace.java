package dev.tidepool.runtime.twins;

import static java.util.Objects.requireNonNull;

import dev.tidepool.runtime.folding.Timeline;
import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.log.LogView;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When one twin does its costly chores: long replays and snapshots. */
final class Pace {
  /** A shorter history is folded about as quickly as a snapshot is loaded. */
  static final int SNAPSHOT_FROM_STEPS = 128;

  private static final int SNAPSHOT_EVERY_STEPS = 10_000;
  private static final long SNAPSHOT_EVERY_NANOS = 10_000_000_000L;

  private static final int SHALLOW_STEPS = 128;
  private static final int LATE_CHUNK_EVENTS = 8;
  private static final long REST_NANOS_PER_STEP = 100_000;
  private static final long MAX_REST_NANOS = 1_000_000_000;

  private static final int MAX_REST_PERIODS = 5;

  private long unsaved;
  private long savedAtNanos;
  private boolean everSaved;
  private @Nullable Rest rest;

  /** It goes on for another period if more late events arrive from this position on. */
  private record Rest(Duration period, int periodsLeft, long position) {}

  /**
   * Returns how long to rest after this advance. A chunk of late events means that a device is back
   * and more will follow, so the next long replay waits and takes them in together.
   */
  Optional<Duration> after(Timeline<?, ?>.Advance done) {
    unsaved += done.folded();
    boolean tookChunk = done.folded() - done.depth() >= LATE_CHUNK_EVENTS;
    if (rest != null || !isLong(done) || !tookChunk) return Optional.empty();
    var period = Duration.ofNanos(Math.min(MAX_REST_NANOS, done.folded() * REST_NANOS_PER_STEP));
    rest = new Rest(period, MAX_REST_PERIODS - 1, 0);
    return Optional.of(period);
  }

  /** Returns how much longer to rest, if late events are still coming in. */
  Optional<Duration> afterRest(Timeline<?, ?> timeline, LogView log) {
    Rest over = requireNonNull(rest);
    rest = null;
    if (over.periodsLeft == 0 || !timeline.hasLateArrivals(log, over.position))
      return Optional.empty();
    rest = new Rest(over.period, over.periodsLeft - 1, log.end());
    return Optional.of(over.period);
  }

  boolean putsOff(Timeline<?, ?>.Advance planned) {
    return rest != null && isLong(planned);
  }

  /** So that a crash costs little replaying. A true answer counts as a snapshot taken. */
  boolean owesSnapshot(Timeline<?, ?> timeline, Clock clock) {
    if (unsaved < SNAPSHOT_EVERY_STEPS || !owesSnapshotAtSleep(timeline)) return false;
    long now = clock.monotonicNanos();
    if (everSaved && now - savedAtNanos < SNAPSHOT_EVERY_NANOS) return false;
    everSaved = true;
    savedAtNanos = now;
    unsaved = 0;
    return true;
  }

  boolean owesSnapshotAtSleep(Timeline<?, ?> timeline) {
    return unsaved > 0 && timeline.head().steps() >= SNAPSHOT_FROM_STEPS;
  }

  /** A twin with a short history has no chores, and most twins are such. */
  boolean isNeedless(Timeline<?, ?> timeline) {
    return rest == null && !everSaved && timeline.head().steps() < SNAPSHOT_FROM_STEPS;
  }

  private static boolean isLong(Timeline<?, ?>.Advance advance) {
    return advance.isTimeTravel() && advance.depth() > SHALLOW_STEPS;
  }
}
