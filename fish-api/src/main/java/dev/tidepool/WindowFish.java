package dev.tidepool;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Holds the most recent events of a selection, oldest first, in time order. A window of time ends
 * at its newest event and not at the clock, so that it is the same on every node.
 *
 * <pre>{@code
 * pond.register(WindowFish.ofLast(100, "recent-readings", SENSOR::withId));
 * pond.register(WindowFish.ofLast(Duration.ofHours(1), "hourly-readings", SENSOR::withId));
 * }</pre>
 */
public record WindowFish<E>(
    FishType type, Function<String, Where<E>> selection, int maxEvents, Duration span)
    implements Fish<List<Event<E>>, E> {

  public WindowFish {
    if (maxEvents < 1 || span.isNegative() || span.isZero()) {
      throw new IllegalArgumentException(
          "The window %s could hold nothing: its size must be above zero.".formatted(type.name()));
    }
  }

  public static <E> WindowFish<E> ofLast(
      int events, String name, Function<String, Where<E>> selection) {
    return new WindowFish<>(
        FishType.of(name, 1), selection, events, ChronoUnit.FOREVER.getDuration());
  }

  /** An event exactly {@code span} older than the newest is outside the window. */
  public static <E> WindowFish<E> ofLast(
      Duration span, String name, Function<String, Where<E>> selection) {
    return new WindowFish<>(FishType.of(name, 1), selection, Integer.MAX_VALUE, span);
  }

  @Override
  public Where<E> where(String id) {
    return selection.apply(id);
  }

  @Override
  public List<Event<E>> initialState(String id) {
    return List.of();
  }

  @Override
  public List<Event<E>> onEvent(List<Event<E>> window, E event, Metadata meta) {
    long spanMicros = TimeUnit.MICROSECONDS.convert(span);
    int first = Math.max(0, window.size() + 1 - maxEvents);
    while (first < window.size()
        && meta.timestampMicros() - window.get(first).meta().timestampMicros() >= spanMicros) {
      first++;
    }
    var moved = new ArrayList<>(window.subList(first, window.size()));
    moved.add(new Event<>(event, meta));
    return List.copyOf(moved);
  }

  @Override
  public Order order() {
    return Order.TIME;
  }
}
