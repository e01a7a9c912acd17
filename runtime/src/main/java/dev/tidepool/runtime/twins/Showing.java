package dev.tidepool.runtime.twins;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Observer;
import dev.tidepool.TwinFailedException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls an observer, unless it would only be shown the same again. */
final class Showing<S> {
  private static final Logger LOG = LoggerFactory.getLogger(Showing.class);

  private final Observer<? super S> observer;
  private @Nullable Object shown;

  Showing(Observer<? super S> observer) {
    this.observer = requireNonNull(observer);
  }

  void state(S state) {
    if (!Objects.equals(state, shown)) call(state, () -> observer.onState(state));
  }

  void failure(TwinFailedException failure) {
    if (!failure.equals(shown)) call(failure, () -> observer.onFailure(failure));
  }

  private void call(Object news, Runnable callback) {
    shown = news;
    safely(callback);
  }

  static void safely(Runnable callback) {
    try {
      callback.run();
    } catch (Throwable thrown) { // Errors too: a failed assertion must not cost it what comes next.
      LOG.error("An observer threw. It will still be told what comes next.", thrown);
    }
  }
}
