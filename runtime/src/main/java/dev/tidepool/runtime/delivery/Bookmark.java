package dev.tidepool.runtime.delivery;

import dev.tidepool.OffsetMap;
import dev.tidepool.Selection;
import dev.tidepool.runtime.log.DamagedLogException;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.LogView;
import dev.tidepool.runtime.routing.Route;
import dev.tidepool.runtime.routing.Router;

/** A live reader's place in the log. Each match is in its first view or in exactly one advance. */
public final class Bookmark {
  private final EventLog log;
  private final Router router;
  private final Route route;
  private final Runnable wakeUp;
  private LogView view;
  private volatile boolean awaitsMending;

  /** The wake-up comes when a match arrives, and not again before the next {@link #advance}. */
  public Bookmark(EventLog log, Router router, Selection selection, Runnable wakeUp) {
    this.log = log;
    this.router = router;
    this.wakeUp = wakeUp;
    route =
        new Route(selection) {
          @Override
          protected void wake() {
            wakeUp.run();
          }
        };
    router.add(route);
    view = log.view();
  }

  public LogView view() {
    return view;
  }

  /** Moves the view to the present, and returns the position from which it has unread matches. */
  public long advance() {
    long from = Math.max(view.end(), router.takeFirstUnread(route));
    view = log.view();
    return from;
  }

  /** Renews the first view, before any of it is read, and returns the offsets that it reaches. */
  public OffsetMap startAtPresent() {
    EventLog.Present present = log.present();
    view = present.view();
    return present.offsets();
  }

  public boolean isAllRead() {
    return route.isAllRead();
  }

  /** For a reader that cannot go on. The wake-up comes when the damage is mended. */
  public void awaitMending(DamagedLogException damage) {
    awaitsMending = true;
    damage.whenMended(
        () -> {
          awaitsMending = false;
          wakeUp.run();
        });
  }

  public boolean awaitsMending() {
    return awaitsMending;
  }

  public void remove() {
    router.remove(route);
  }
}
