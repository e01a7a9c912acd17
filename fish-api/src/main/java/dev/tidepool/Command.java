package dev.tidepool;

import java.util.List;

/**
 * Decides on a twin's state, and names the events to publish. It is run again if the state moved on
 * before its events were stored, so it must have no side effects.
 */
@FunctionalInterface
public interface Command<S> {
  List<NewEvent> decide(S state);
}
