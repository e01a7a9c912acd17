package dev.tidepool.runtime.folding;

import dev.tidepool.Metadata;
import java.util.HashSet;
import java.util.Set;

/** Counts the events that a fish could not read: each once, however many folds meet it. */
public final class Skips {
  /** Counting stops here, since each has to be remembered. */
  private static final int MAX_COUNTED = 10_000;

  private record EventId(String stream, long offset) {}

  private final Set<EventId> seen = new HashSet<>();
  private final Runnable onChange;

  public Skips(Runnable onChange) {
    this.onChange = onChange;
  }

  public synchronized long count() {
    return seen.size();
  }

  /** Returns whether it is the very first. */
  synchronized boolean note(Metadata event) {
    if (seen.size() == MAX_COUNTED || !seen.add(new EventId(event.stream(), event.offset())))
      return false;
    onChange.run();
    return seen.size() == 1;
  }
}
