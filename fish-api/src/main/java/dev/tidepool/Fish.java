package dev.tidepool;

/**
 * The recipe for a twin: which events matter, the state before any of them, and how one event
 * changes that state. A twin's state is always the fold of the selected events that its node holds,
 * in {@link #order()}, so nodes that hold the same events agree.
 *
 * <p>Every method must be pure: it is called again whenever a late event causes a replay, and from
 * several threads. States are values, so return a new one and leave the old one as it is.
 *
 * @param <S> the state
 * @param <E> the events, usually a sealed interface of records
 */
public interface Fish<S, E> {
  FishType type();

  /** The events that the twin with this id folds. */
  Where<E> where(String id);

  S initialState(String id);

  /** The state after the event. Return the given state to ignore the event. */
  S onEvent(S state, E event, Metadata meta);

  /**
   * Whether the event makes all older history irrelevant. It is then applied to the initial state,
   * and a twin need not read what lies before it.
   */
  default boolean isReset(E event) {
    return false;
  }

  default Order order() {
    return Order.LOG;
  }
}
