package dev.tidepool;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * What can no longer change: the node holds every event that lies below it. It never retreats. The
 * few ways in which an event can still arrive below it are reported as a {@link HorizonBreak}.
 *
 * @param lamport in {@link Order#LOG log order}, events with a lower lamport are settled
 * @param timeMicros in {@link Order#TIME time order}, events with a lower timestamp are settled
 */
public record Horizon(long lamport, long timeMicros) {
  /** Nothing is settled. */
  public static final Horizon NONE = new Horizon(0, Long.MIN_VALUE);

  /** The lowest {@link Order#rank rank} that is not settled. */
  public long rank(Order order) {
    return order == Order.LOG ? lamport : timeMicros;
  }

  /** Whether no further event can come before this one in the order. */
  public boolean covers(Metadata event, Order order) {
    return order.rank(event) < rank(order);
  }

  /** The further of the two in each order. */
  public Horizon max(Horizon other) {
    if (lamport <= other.lamport && timeMicros <= other.timeMicros) return other;
    return new Horizon(Math.max(lamport, other.lamport), Math.max(timeMicros, other.timeMicros));
  }

  /** The nearer of the two in each order. */
  public Horizon min(Horizon other) {
    return new Horizon(Math.min(lamport, other.lamport), Math.min(timeMicros, other.timeMicros));
  }

  public Instant time() {
    return Instant.EPOCH.plus(timeMicros, ChronoUnit.MICROS);
  }
}
