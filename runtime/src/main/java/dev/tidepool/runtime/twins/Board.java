package dev.tidepool.runtime.twins;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Observer;
import dev.tidepool.TwinFailedException;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** Twins' states by id, for one observer. A change costs about the same however many there are. */
final class Board<S> {
  private final Observer<Map<String, S>> observer;

  /** Each version shares all but a few nodes with the one before. */
  private TreePMap<String, S> states = TreePMap.empty();

  private Set<String> touched = new HashSet<>();

  /** Null while the observer is owed the states even if they are the same. */
  private @Nullable Map<String, S> shown;

  private @Nullable TwinFailedException lastFailure;

  Board(Observer<Map<String, S>> observer) {
    this.observer = requireNonNull(observer);
  }

  /** Null takes the twin off the board. */
  void put(String id, @Nullable S state) {
    states = state == null ? states.minus(id) : states.plus(id, state);
    if (shown != null) touched.add(id);
  }

  void showIfChanged() {
    Map<String, S> before = shown;
    boolean same =
        before != null
            && touched.stream().allMatch(id -> Objects.equals(before.get(id), states.get(id)));
    // Clearing would cost as much as the set has ever held.
    touched = new HashSet<>();
    if (same) return;
    shown = states;
    lastFailure = null;
    Showing.safely(() -> observer.onState(states));
  }

  void showFailure(TwinFailedException failure) {
    if (failure.equals(lastFailure)) return;
    lastFailure = failure;
    shown = null;
    Showing.safely(() -> observer.onFailure(failure));
  }
}
