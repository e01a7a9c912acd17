package dev.tidepool.runtime.twins;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One twin's followers, newest first. They are linked through themselves, so that one comes or goes
 * in constant time and takes no further object. Changes need a lock, and a walk needs none.
 */
class Followers<S> {
  private volatile @Nullable Follower<S> newest;

  final @Nullable Follower<S> newestFollower() {
    return newest;
  }

  final boolean hasFollowers() {
    return newest != null;
  }

  final void forEachFollower(Consumer<Follower<S>> visitor) {
    for (Follower<S> follower = newest; follower != null; follower = follower.older)
      visitor.accept(follower);
  }

  final void link(Follower<S> follower) {
    Follower<S> older = newest;
    follower.older = older;
    if (older != null) older.newer = follower;
    newest = follower;
  }

  /** It keeps its link to the older ones, since a walk may be standing on it. */
  final void unlink(Follower<S> follower) {
    Follower<S> older = follower.older;
    Follower<S> newer = follower.newer;
    if (newer != null) newer.older = older;
    else newest = older;
    if (older != null) older.newer = newer;
    follower.newer = null;
  }
}
