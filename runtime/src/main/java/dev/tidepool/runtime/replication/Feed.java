package dev.tidepool.runtime.replication;

import dev.tidepool.Metadata;
import dev.tidepool.runtime.log.ArrivalCursor;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads from the log what one peer wants and does not have. */
final class Feed {
  /** Enough to compress well, and little enough not to keep other links waiting. */
  private static final int MESSAGE_WEIGHT = 128 << 10;

  private final EventLog log;
  private final Map<String, Long> firstWanted = new HashMap<>();
  private boolean asked;

  /** All before this arrival position has been sent, or is not wanted. */
  private long position;

  private @Nullable ArrivalCursor cursor;

  Feed(EventLog log) {
    this.log = log;
  }

  void onWant(Message.Want want) {
    // The end is read first, so that what arrives meanwhile is not passed over.
    if (!asked) position = log.end();
    boolean widens = !asked;
    asked = true;
    for (Map.Entry<String, Long> entry : want.firstOffsets().entrySet()) {
      if (firstWanted.remove(entry.getKey(), Message.Want.NOTHING)) widens = true;
      firstWanted.merge(entry.getKey(), entry.getValue(), Math::max);
    }
    if (widens && holdsSomethingWanted()) {
      position = 0;
      cursor = null;
    }
  }

  /** The peer has these events, so they are not to be sent to it. */
  void passOver(List<StoredEvent> events) {
    for (int i = 0; i < events.size(); i++) {
      Metadata meta = events.get(i).meta();
      if (i + 1 == events.size() || !events.get(i + 1).meta().stream().equals(meta.stream())) {
        firstWanted.merge(meta.stream(), meta.offset() + 1, Math::max);
      }
    }
  }

  /** The next whole batches to send. Empty if the peer is up to date. */
  List<StoredEvent> next() {
    if (!asked || (cursor == null && position == log.end())) return List.of();
    ArrivalCursor reading = cursor != null ? cursor : log.arrivals(position, this::firstWanted);
    var events = new ArrayList<StoredEvent>();
    long weight = 0;
    StoredEvent event;
    while ((event = reading.next()) != null) {
      events.add(event);
      weight += event.weight();
      if (event.endsBatch() && weight >= MESSAGE_WEIGHT) break;
    }
    position = reading.position();
    boolean resumed = cursor != null;
    cursor = event == null ? null : reading;
    passOver(events);
    // A cursor sees the log as it was, so an old one may have run dry before the log's end.
    return events.isEmpty() && resumed ? next() : events;
  }

  private long firstWanted(String stream) {
    return firstWanted.getOrDefault(stream, 0L);
  }

  private boolean holdsSomethingWanted() {
    return log.offsets().highest().entrySet().stream()
        .anyMatch(held -> held.getValue() >= firstWanted(held.getKey()));
  }
}
