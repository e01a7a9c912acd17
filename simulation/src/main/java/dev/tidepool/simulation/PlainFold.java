package dev.tidepool.simulation;

import dev.tidepool.Event;
import dev.tidepool.Fish;
import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.Selection;
import dev.tidepool.Where;
import dev.tidepool.runtime.codec.Decoder;
import dev.tidepool.runtime.log.StoredEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a twin's state should be, worked out in the plainest way. It is the check on the runtime, so
 * it uses none of its index, ordering, selecting or folding: only the decoding of payloads.
 */
final class PlainFold {
  private static final Comparator<Metadata> BY_LAMPORT =
      Comparator.comparingLong(Metadata::lamport).thenComparing(Metadata::stream);
  private static final Comparator<Metadata> BY_TIMESTAMP =
      Comparator.comparingLong(Metadata::timestampMicros).thenComparing(BY_LAMPORT);

  private final List<StoredEvent> events;

  // Without it, checking thousands of twins would read every event for each.
  private final Map<String, List<StoredEvent>> byTag = new HashMap<>();

  /** Copies of an event, from several nodes, count as one. */
  PlainFold(Stream<StoredEvent> copies) {
    events = copies.distinct().toList();
    for (StoredEvent event : events) {
      for (String tag : Set.copyOf(event.meta().tags())) {
        byTag.computeIfAbsent(tag, unused -> new ArrayList<>()).add(event);
      }
    }
  }

  <S, E> S stateOf(Fish<S, E> fish, String id, String nodeId) {
    Where<E> where = fish.where(id);
    Selection selection = where.selection();
    Comparator<Metadata> order = fish.order() == Order.TIME ? BY_TIMESTAMP : BY_LAMPORT;
    List<StoredEvent> selected =
        candidates(selection).stream()
            .filter(event -> selects(selection, event.meta(), nodeId))
            .sorted(Comparator.comparing(StoredEvent::meta, order))
            .toList();

    Decoder<E> decoder = Decoder.of(where, event -> event.isFrom(nodeId));
    var keys = new HashSet<String>();
    var history = new ArrayList<Event<E>>();
    for (StoredEvent stored : selected) {
      String key = stored.meta().idempotencyKey();
      if (key != null && !keys.add(key)) continue;
      Event<E> event = decoder.read(stored).orElse(null);
      if (event == null) continue;
      if (fish.isReset(event.payload())) history.clear();
      history.add(event);
    }

    S state = fish.initialState(id);
    for (Event<E> event : history) state = fish.onEvent(state, event.payload(), event.meta());
    return state;
  }

  /** Events among which all the selected ones are. */
  private List<StoredEvent> candidates(Selection selection) {
    if (selection instanceof Selection.Tagged tagged) {
      return byTag.getOrDefault(tagged.tag(), List.of());
    }
    if (!(selection instanceof Selection.And and)) return events;
    return and.parts().stream()
        .map(this::candidates)
        .min(Comparator.comparingInt(List::size))
        .orElse(events);
  }

  private static boolean isOn(Selection.Side side, int comparison) {
    return switch (side) {
      case BELOW -> comparison < 0;
      case AT_MOST -> comparison <= 0;
      case AT_LEAST -> comparison >= 0;
      case ABOVE -> comparison > 0;
    };
  }

  private static boolean selects(Selection selection, Metadata event, String nodeId) {
    if (selection instanceof Selection.Tagged tagged) return event.tags().contains(tagged.tag());
    if (selection instanceof Selection.FromApp app) return event.appId().equals(app.appId());
    if (selection instanceof Selection.Local) return event.stream().startsWith(nodeId + "-");
    if (selection instanceof Selection.TimeBound bound) {
      return isOn(bound.side(), Long.compare(event.timestampMicros(), bound.micros()));
    }
    if (selection instanceof Selection.KeyBound bound) {
      var place = new Metadata(bound.lamport(), bound.stream(), 0, 0, "", List.of(), null);
      return isOn(bound.side(), BY_LAMPORT.compare(event, place));
    }
    if (selection instanceof Selection.And and) {
      return and.parts().stream().allMatch(part -> selects(part, event, nodeId));
    }
    return ((Selection.Or) selection)
        .parts().stream().anyMatch(part -> selects(part, event, nodeId));
  }
}
