package dev.tidepool.benchmarks.factory;

import dev.tidepool.Event;
import dev.tidepool.Pond;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The state that every contender folds.
 *
 * @param checksum depends on every field of every event, and on their order
 */
public record Tally(long events, long checksum) {
  public static final Tally EMPTY = new Tally(0, 0);

  /** The plain fold, against which results are checked. */
  public static Tally of(List<Machined> events) {
    return EMPTY.plusAll(events);
  }

  /** The plain fold of each workpiece's events, in the order of their first ones. */
  public static Map<String, Tally> byWorkpiece(List<Machined> events) {
    var tallies = new LinkedHashMap<String, Tally>();
    for (Machined event : events)
      tallies.put(event.workpiece(), tallies.getOrDefault(event.workpiece(), EMPTY).plus(event));
    return tallies;
  }

  /** The plain fold of all that a pond holds. */
  public static Tally readFrom(Pond pond) {
    try (Stream<Event<FactoryEvent>> events = pond.query(FactoryEvent.WORKPIECE)) {
      Tally tally = EMPTY;
      for (var all = events.iterator(); all.hasNext(); ) tally = tally.plus(all.next().payload());
      return tally;
    }
  }

  public Tally plus(FactoryEvent event) {
    return new Tally(events + 1, checksum * 31 + event.hashCode());
  }

  public Tally plusAll(Iterable<? extends FactoryEvent> more) {
    Tally tally = this;
    for (FactoryEvent event : more) tally = tally.plus(event);
    return tally;
  }
}
