package dev.tidepool.runtime.twins;

import dev.tidepool.Observer;
import dev.tidepool.TwinFailedException;
import org.jspecify.annotations.Nullable;

/** Holds a twin's latest state for an observer, so a slow one skips what it had no time for. */
class Observation<S> extends Follower<S> {
  private final Showing<S> showing;
  private @Nullable S state;
  private @Nullable TwinFailedException failure;

  Observation(LiveTwin<S, ?> twin, Observer<? super S> observer) {
    super(twin);
    showing = new Showing<>(observer);
  }

  @Override
  void show(S latest) {
    offer(latest, null);
  }

  @Override
  void showFailure(TwinFailedException latest) {
    offer(null, latest);
  }

  @SuppressWarnings("ReferenceEquality") // A user's equals may be slow, so it waits for the turn.
  private void offer(@Nullable S newState, @Nullable TwinFailedException newFailure) {
    synchronized (this) {
      if (newState == state && newFailure == failure) return;
      state = newState;
      failure = newFailure;
    }
    signal();
  }

  @Override
  protected void takeTurn() {
    S dueState;
    TwinFailedException dueFailure;
    synchronized (this) {
      dueState = state;
      dueFailure = failure;
    }
    if (dueState != null) showing.state(dueState);
    if (dueFailure != null) showing.failure(dueFailure);
  }
}
