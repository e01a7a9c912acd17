package dev.tidepool;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * A cut through the log: the highest offset of each stream. It means the same on every node.
 *
 * @param highest a stream that is not listed stands at -1
 */
public record OffsetMap(Map<String, Long> highest) {
  public static final OffsetMap EMPTY = new OffsetMap(Map.of());

  public OffsetMap {
    highest = Collections.unmodifiableMap(new TreeMap<>(highest));
  }

  public long offsetOf(String stream) {
    return highest.getOrDefault(stream, -1L);
  }

  public boolean contains(Metadata event) {
    return event.offset() <= offsetOf(event.stream());
  }

  /** This cut, moved on to take in the event. Keep it to resume a subscription. */
  public OffsetMap including(Metadata event) {
    var moved = new TreeMap<>(highest);
    moved.merge(event.stream(), event.offset(), Math::max);
    return new OffsetMap(moved);
  }

  public long eventCount() {
    return highest.values().stream().mapToLong(offset -> offset + 1).sum();
  }
}
