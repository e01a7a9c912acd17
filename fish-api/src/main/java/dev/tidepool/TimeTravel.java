package dev.tidepool;

import java.util.List;

/**
 * What a late arrival did to a twin. An event has an effect if the state after it differs from the
 * state before it.
 *
 * @param late the arrivals that sort before an event that the twin had already folded
 * @param undone events that had an effect before and have none now
 * @param revived events that were ignored before and have an effect now
 */
public record TimeTravel<S>(
    S before, S after, List<Event<?>> late, List<Event<?>> undone, List<Event<?>> revived) {
  public TimeTravel {
    late = List.copyOf(late);
    undone = List.copyOf(undone);
    revived = List.copyOf(revived);
  }
}
