package dev.tidepool.runtime.folding;

import dev.tidepool.Metadata;
import dev.tidepool.runtime.log.LogView;
import dev.tidepool.runtime.log.StoredEvent;
import org.jspecify.annotations.Nullable;

/**
 * A past state that was asked for. The next question is mostly about a slightly later one, and is
 * then answered from here.
 *
 * @param position it is a fold of the events that arrived before this position
 * @param next the first of those that it has yet to look at
 */
record Lookback<S>(Progress<S> progress, long position, @Nullable Metadata next) {
  /** The same for a longer log, or null if an arrival has come before its last event. */
  @Nullable Lookback<S> in(LogView log, Subject<S, ?> subject) {
    if (log.end() == position) return this;
    StoredEvent arrival = log.read(subject.scan().arrivedFrom(position)).next();
    if (arrival == null) return new Lookback<>(progress, log.end(), next);
    Metadata first = arrival.meta();
    if (!subject.isWithin(progress, first)) return null;
    boolean isNext = next == null || subject.compare(first, next) < 0;
    return new Lookback<>(progress, log.end(), isNext ? first : next);
  }
}
