package dev.tidepool.simulation;

import java.time.Duration;
import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;

/**
 * Everything that is going to happen, in order. Time moves only by going to the next task, so a
 * quiet month costs nothing.
 */
final class Timeline {
  /** How long a wait may take before it counts as endless. */
  private static final Duration PATIENCE = Duration.ofHours(1);

  private record Task(long nanos, long sequence, boolean isWork, Runnable action)
      implements Comparable<Task> {
    @Override
    public int compareTo(Task other) {
      return nanos != other.nanos
          ? Long.compare(nanos, other.nanos)
          : Long.compare(sequence, other.sequence);
    }
  }

  // Apart, so that the few tasks of the moment do not sift through thousands of distant timers.
  private final PriorityQueue<Task> work = new PriorityQueue<>();
  private final PriorityQueue<Task> timers = new PriorityQueue<>();
  private long nowNanos;
  private long sequence;

  long nowNanos() {
    return nowNanos;
  }

  /** Work that is under way. The swarm is not quiet before it is done. */
  void work(long delayNanos, Runnable action) {
    work.add(new Task(nowNanos + delayNanos, sequence++, true, action));
  }

  /** Housekeeping, which runs when its time comes but which nobody waits for. */
  void timer(long delayNanos, Runnable action) {
    timers.add(new Task(nowNanos + delayNanos, sequence++, false, action));
  }

  void runTo(long nanos) {
    while (runNextBy(nanos)) {}
    nowNanos = Math.max(nowNanos, nanos);
  }

  /** Returns whether the condition came true within the time. If not, that time has passed. */
  boolean runUntil(BooleanSupplier condition, long withinNanos) {
    long limit = nowNanos + withinNanos;
    while (!condition.getAsBoolean()) {
      if (!runNextBy(limit)) {
        nowNanos = Math.max(nowNanos, limit);
        return false;
      }
    }
    return true;
  }

  /**
   * Runs until the condition holds.
   *
   * @param otherwise says what is wrong if it never does
   */
  void await(BooleanSupplier condition, String otherwise) {
    if (!runUntil(condition, PATIENCE.toNanos())) {
      throw new IllegalStateException("After a simulated hour, " + otherwise);
    }
  }

  boolean hasWork() {
    return !work.isEmpty();
  }

  private boolean runNextBy(long nanos) {
    Task next = work.peek();
    Task timer = timers.peek();
    if (next == null || (timer != null && timer.compareTo(next) < 0)) next = timer;
    if (next == null || next.nanos > nanos) return false;
    (next.isWork ? work : timers).remove();
    nowNanos = next.nanos;
    next.action.run();
    return true;
  }
}
