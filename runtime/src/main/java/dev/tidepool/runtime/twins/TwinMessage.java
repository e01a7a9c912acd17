package dev.tidepool.runtime.twins;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** All that a twin's actor is ever sent. No more than one of each is on its way at a time. */
public sealed interface TwinMessage {
  TwinMessage POLL = new Poll();

  /** There is news in the log, or a client waits. */
  record Poll() implements TwinMessage {}

  record SnapshotLoaded(Optional<byte[]> snapshot) implements TwinMessage {}

  /**
   * The log has answered the running command.
   *
   * @param storedUpTo the position after its events, if they were stored
   */
  record CommandAnswered(OptionalLong storedUpTo) implements TwinMessage {}

  /** The pause after a long replay is over. */
  record Rested() implements TwinMessage {}

  record Sleep(CompletableFuture<Boolean> asleep) implements TwinMessage {}
}
