package dev.tidepool;

import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** The twins of one registered fish. */
public interface Twins<S> {
  FishType type();

  /**
   * The twin with this id, which starts to fold at once. The handle is cheap and stays valid: a
   * twin that nobody observes goes to sleep after a while, and wakes when it is asked.
   */
  Twin<S> spawn(String id);

  /**
   * Observes every twin that a seed event names, for as long as it is not finished:
   *
   * <pre>{@code
   * orders.observeAll(ORDER_PLACED, placed -> placed.payload().id(), Order::isClosed, board::show);
   * }</pre>
   *
   * The observer gets the unfinished twins by id, first when all stored seeds have been read. A
   * finished twin comes back if a later or a late event reopens it, so all nodes show the same.
   */
  <E> Subscription observeAll(
      Where<E> seeds,
      Function<? super Event<E>, String> idOf,
      Predicate<? super S> finished,
      Observer<Map<String, S>> observer);
}
