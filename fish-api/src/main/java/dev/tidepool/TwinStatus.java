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
 */
public record TwinStatus<S>(
    S state,
    long events,
    long skipped,
    List<Skip> recentSkips,
    long timeTravels,
    Optional<TwinFailedException> failure) {

  /** An event that the twin could not read, and why. */
  public record Skip(Metadata event, String reason) {}
}
