package dev.tidepool.runtime.twins;

import dev.tidepool.TwinFailedException;
import dev.tidepool.runtime.delivery.Ongoing;
import dev.tidepool.runtime.folding.Progress;
import dev.tidepool.runtime.folding.Pulse;
import dev.tidepool.runtime.folding.Timeline;
import org.jspecify.annotations.Nullable;

/**
 * A lasting client of one twin, which keeps it awake. The twin calls it, and never waits for it.
 */
abstract class Follower<S> extends Ongoing {
  protected final LiveTwin<S, ?> twin;

  /** It is shown nothing older than the log was when it came. */
  final long position;

  // Its neighbours among the Followers.
  volatile @Nullable Follower<S> older;
  @Nullable Follower<S> newer;

  /** Whether the twin has shown it anything yet. Only the twin touches it. */
  boolean greeted;

  Follower(LiveTwin<S, ?> twin) {

    super(twin.habitat().host());
    this.twin = twin;
    position = twin.habitat().log().end();
  }

  /** What of the twin it follows. */
  Progress<S> pick(Timeline<S, ?> timeline, Pulse pulse) {
    return timeline.head();
  }

  /** May be called again with the same state. */
  abstract void show(S state);

  /** May be called again with the same failure, and from any thread. */
  void showFailure(TwinFailedException failure) {}

  /** The twin rolled back on its way from one position of the log to another. */
  void travelled(long from, long to) {}

  @Override
  protected void release() {
    twin.unfollow(this);
  }
}
