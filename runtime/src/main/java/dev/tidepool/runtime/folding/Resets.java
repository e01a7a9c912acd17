package dev.tidepool.runtime.folding;

import dev.tidepool.Metadata;
import dev.tidepool.runtime.log.Cursor;
import dev.tidepool.runtime.log.LogView;
import dev.tidepool.runtime.log.Scan;
import dev.tidepool.runtime.log.StoredEvent;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a fold may begin, by reading backwards. It only saves work: a fold would get there.
 */
final class Resets {
  private Resets() {}

  /** The last reset event after one event and up to another. Null stands for either end. */
  static <E> @Nullable Metadata last(
      Subject<?, E> subject,
      LogView log,
      @Nullable Metadata after,
      @Nullable Metadata upTo,
      Pulse pulse) {
    if (!subject.species().hasResets()) return null;
    Scan backwards = subject.scan().backwards();
    Cursor events = log.read(upTo == null ? backwards : backwards.startingAt(upTo));
    for (StoredEvent event = events.next(); event != null; event = events.next()) {
      if (after != null && subject.compare(event.meta(), after) <= 0) break;
      if (isReset(subject, event, pulse) && !subject.isRepeat(log, event.meta()))
        return event.meta();
    }
    return null;
  }

  private static <E> boolean isReset(Subject<?, E> subject, StoredEvent event, Pulse pulse) {
    pulse.enter(event.meta());
    try {
      return subject.species().fish().isReset(subject.decoder().decode(event));
    } catch (Throwable thrown) { // The fold will meet the same error, and report it.
      return false;
    } finally {
      pulse.leave();
    }
  }
}
