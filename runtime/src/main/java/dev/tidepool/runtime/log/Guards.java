package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;
import java.util.ArrayDeque;
import java.util.Deque;

/** Decides whether a guarded batch may be stored. Only the writer uses it. */
final class Guards {
  private static final int REMEMBERED = 4_096;

  private record Guarded(Metadata event, long batchEnd) {}

  private final Deque<Guarded> newestFirst = new ArrayDeque<>();
  private long forgottenUpTo;

  boolean admits(LogWriter.Guard guard, LogView log) {
    if (log.arrivals(guard.selection(), guard.position()).next() == null) return true;
    return guard.lenient()
        && guard.position() >= forgottenUpTo
        && newestFirst.stream()
            .takeWhile(guarded -> guarded.batchEnd > guard.position())
            .noneMatch(guarded -> guard.selection().matches(guarded.event, log.identity()));
  }

  void note(LogWriter.Receipt stored) {
    for (Metadata event : stored.events()) newestFirst.push(new Guarded(event, stored.end()));
    while (newestFirst.size() > REMEMBERED) forgottenUpTo = newestFirst.removeLast().batchEnd;
  }
}
