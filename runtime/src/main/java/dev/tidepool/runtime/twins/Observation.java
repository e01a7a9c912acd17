package dev.tidepool.runtime.twins;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Observer;
import dev.tidepool.TwinFailedException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds a twin's latest state for an observer, so a slow one skips what it had no time for. */
class Observation<S> extends Follower<S> {
  private final Observer<? super S> observer;

  // Each is a state or a failure.
  private volatile @Nullable Object latest;
  private @Nullable Object shown;

  Observation(LiveTwin<S, ?> twin, Observer<? super S> observer) {
    super(twin);
    this.observer = requireNonNull(observer);
  }

  @Override
  void show(S state) {
    offer(state);
  }

  @Override
  void showFailure(TwinFailedException failure) {
    offer(failure);
  }

  @SuppressWarnings("ReferenceEquality") // A user's equals may be slow, so it waits for the turn.
  private void offer(Object news) {
    if (news == latest) return;
    latest = news;
    signal();
  }

  @Override
  @SuppressWarnings("unchecked") // Whatever is no failure came through show.
  protected void takeTurn() {
    Object due = latest;
    if (due == null || Objects.equals(due, shown)) return;
    shown = due;
    if (due instanceof TwinFailedException failure)
      Showing.safely(() -> observer.onFailure(failure));
    else Showing.safely(() -> observer.onState((S) due));
  }
}
