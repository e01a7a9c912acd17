package dev.tidepool.runtime.aql.value;

import dev.tidepool.Metadata;
import dev.tidepool.Order;
import java.util.List;

/** The events that a value stems from. */
public sealed interface Origin {
  /** Stands in wherever one event's metadata is needed and there is none. It has the lowest key. */
  Metadata PLACEHOLDER = new Metadata(0, ".".repeat(43) + "-0", 0, 0, "none", List.of(), null);

  /** The event with the lowest key. */
  Metadata first();

  Metadata last();

  default long fromTime() {
    return first().timestampMicros();
  }

  default long toTime() {
    return last().timestampMicros();
  }

  default Origin merge(Origin other) {
    if (other == this || other instanceof None) return this;
    if (this instanceof None) return other;
    // A sum meets this case for each event, so it comes before the general one.
    if (other instanceof Single next
        && this instanceof Range range
        && next.event.lamport() > range.last.lamport()) {
      long time = next.event.timestampMicros();
      return new Range(
          range.first, next.event, Math.min(range.fromTime, time), Math.max(range.toTime, time));
    }
    Metadata first = Order.LOG.compare(first(), other.first()) <= 0 ? first() : other.first();
    Metadata last = Order.LOG.compare(last(), other.last()) >= 0 ? last() : other.last();
    if (Order.LOG.compare(first, last) == 0) return this;
    return new Range(
        first, last, Math.min(fromTime(), other.fromTime()), Math.max(toTime(), other.toTime()));
  }

  record None() implements Origin {
    public static final None INSTANCE = new None();

    @Override
    public Metadata first() {
      return PLACEHOLDER;
    }

    @Override
    public Metadata last() {
      return PLACEHOLDER;
    }
  }

  record Single(Metadata event) implements Origin {
    @Override
    public Metadata first() {
      return event;
    }

    @Override
    public Metadata last() {
      return event;
    }
  }

  /** The times are the lowest and highest of all its events, whatever their keys. */
  record Range(Metadata first, Metadata last, long fromTime, long toTime) implements Origin {}
}
