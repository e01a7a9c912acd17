package dev.tidepool.runtime.horizon;

import dev.tidepool.Horizon;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A node's horizon, for all that waits on it. Read the horizon before the log: every event below it
 * is then in the view.
 */
public final class Settled {
  private final Set<Runnable> watchers = new LinkedHashSet<>();
  private volatile Horizon horizon = Horizon.NONE;

  /** Whether the node has ever settled a time. In a swarm, it does so soon after it has joined. */
  public boolean hasBegun() {
    return horizon().timeMicros() != Long.MIN_VALUE;
  }

  public Horizon horizon() {
    return horizon;
  }

  /**
   * Has a short task run after each advance, on any thread. That may be after every commit, so
   * watch only while something waits.
   */
  public synchronized void watch(Runnable watcher) {
    watchers.add(watcher);
  }

  public synchronized void unwatch(Runnable watcher) {
    watchers.remove(watcher);
  }

  /** Moves each part of the horizon forward, and neither back. */
  public void advanceTo(Horizon reached) {
    List<Runnable> toTell;
    synchronized (this) {
      Horizon next = horizon.max(reached);
      if (next.equals(horizon)) return;
      horizon = next;
      toTell = List.copyOf(watchers);
    }
    toTell.forEach(Runnable::run);
  }
}
