package dev.tidepool.runtime.twins;

import dev.tidepool.runtime.folding.Pulse;
import dev.tidepool.runtime.folding.Timeline;
import dev.tidepool.runtime.host.Host;
import dev.tidepool.runtime.log.LogView;

/** A request that only reads. */
final class Question<S, T> extends Request<S, T> {
  interface Answer<S, T> {
    T from(Timeline<S, ?> timeline, LogView log, Pulse pulse);
  }

  private final boolean urgent;
  private final Answer<S, T> answer;

  Question(Host host, long position, boolean urgent, Answer<S, T> answer) {
    super(host, position);
    this.urgent = urgent;
    this.answer = answer;
  }

  /** Whether a caller is waiting for it, so that the twin must not put off a replay. */
  boolean isUrgent() {
    return urgent;
  }

  @Override
  void joinQueue(Clients<S> clients) {
    clients.enqueue(this);
  }

  void answer(Timeline<S, ?> timeline, LogView log, Pulse pulse) {
    try {
      succeed(answer.from(timeline, log, pulse));
    } catch (Throwable thrown) { // It may come from a fish, and belongs to whoever asked.
      fail(thrown);
    }
  }
}
