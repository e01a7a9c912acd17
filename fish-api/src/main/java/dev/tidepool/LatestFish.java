package dev.tidepool;

import java.util.Optional;
import java.util.function.Function;

/**
 * Holds the newest event of a selection. Every event is a reset, so it wakes by reading just one.
 *
 * <pre>{@code
 * Twins<Optional<Reading>> latest = pond.register(LatestFish.of("temperature", SENSOR::withId));
 * }</pre>
 */
public record LatestFish<E>(FishType type, Function<String, Where<E>> selection)
    implements Fish<Optional<E>, E> {

  public static <E> LatestFish<E> of(String name, Function<String, Where<E>> selection) {
    return new LatestFish<>(FishType.of(name, 1), selection);
  }

  @Override
  public Where<E> where(String id) {
    return selection.apply(id);
  }

  @Override
  public Optional<E> initialState(String id) {
    return Optional.empty();
  }

  @Override
  public Optional<E> onEvent(Optional<E> state, E event, Metadata meta) {
    return Optional.of(event);
  }

  @Override
  public boolean isReset(E event) {
    return true;
  }
}
