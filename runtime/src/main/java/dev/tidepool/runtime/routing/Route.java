package dev.tidepool.runtime.routing;

import dev.tidepool.Selection;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * A reader's standing interest in a selection. It is woken once, however much arrives, and not
 * again until it has asked where to read. The events themselves stay in the log.
 */
public abstract class Route {
  private static final long ALL_READ = Long.MAX_VALUE;
  private static final AtomicLongFieldUpdater<Route> FIRST_UNREAD =
      AtomicLongFieldUpdater.newUpdater(Route.class, "firstUnread");

  final Selection selection;

  private volatile long firstUnread = ALL_READ;

  protected Route(Selection selection) {
    this.selection = selection;
  }

  /** Called on the log writer's thread, so it must only pass the word on. */
  protected abstract void wake();

  /** Notes that the reader has yet to read from here, and returns whether it was up to date. */
  public final boolean markUnread(long position) {
    return FIRST_UNREAD.getAndAccumulate(this, position, Math::min) == ALL_READ;
  }

  public final boolean isAllRead() {
    return firstUnread == ALL_READ;
  }

  final long takeFirstUnread() {
    return FIRST_UNREAD.getAndSet(this, ALL_READ);
  }
}
