package dev.tidepool;

import java.util.List;
import java.util.Optional;

/**
 * A twin's state and how it came about.
 *
 * @param state with a failure, the last state before it
 * @param events how many events were folded, from the last reset event on
 * @param skipped how many events in that stretch did not decode
 * @param recentSkips the last ten of those, oldest first
 * @param timeTravels how often the twin has rolled back since it woke
 * @param settled whether every event in the state is below the horizon, so that later events can
 *     add to it but not undo it
 * @param settledState the fold of the events below the horizon; empty if the reducer fails on those
 * @param horizon the one that these two go by
 */
public record TwinStatus<S>(
    S state,
    long events,
    long skipped,
    List<Skip> recentSkips,
    long timeTravels,
    Optional<TwinFailedException> failure,
    boolean settled,
    Optional<S> settledState,
    Horizon horizon) {

  /** An event that the twin could not read, and why. */
  public record Skip(Metadata event, String reason) {}
}
